import type { Program, Programs } from './program';

function erasesDevice(pattern: string): Program {
  return { does: { 'erase-device': [pattern] } };
}

function erasesVolume(pattern: string): Program {
  return { does: { 'erase-volume': [pattern] } };
}

export const DISKS: Programs = {
  wipefs: erasesDevice('-a|--all|-o|--offset !-n|--no-act'),
  'mkfs|mke2fs|mkswap|mkdosfs|mkntfs|blkdiscard|pvcreate|pvremove': erasesDevice('!-n'),
  sgdisk: erasesDevice('-Z|-z|--zap|--zap-all|-o|--clear|-d|--delete'),
  'sfdisk|fdisk|gdisk|cfdisk': erasesDevice('!-l|--list|-d|--dump|-J|--json|-s|-V|--verify|-n'),
  parted: erasesDevice('... mklabel|mktable|rm'),
  cryptsetup: erasesDevice('luksFormat|erase|luksErase'),
  badblocks: erasesDevice('-w'),
  hdparm: erasesDevice('--security-erase|--security-erase-enhanced'),
  nvme: erasesDevice('format|sanitize'),
  mdadm: erasesDevice('--zero-superblock|--create'),
  'lvremove|vgremove': erasesVolume('!-t|--test'),
  zpool: erasesVolume('destroy'),
  zfs: erasesVolume('destroy !-n'),
  diskutil: erasesVolume('erase\\w+|zeroDisk|secureErase|partitionDisk'),
};
