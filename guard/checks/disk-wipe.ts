import { type Command, shown } from '../shell';
import { hasUnknown } from '../shell/unknown';
import type { Finding } from '../types';
import { defineCheck, NO_OPTIONS, pathOf } from './check';
import { recogniser } from './support/recogniser';

const DISK =
  /^\/dev\/(?!(?:null|zero|full|u?random|std\w+|tty\w*|console|kmsg|ptmx)$|(?:fd|pts|shm|tcp|udp|mqueue|serial)\/)/;

const wipes = recogniser({
  device: [
    'wipefs -a|--all|-o|--offset !-n|--no-act',
    'mkfs|mke2fs|mkswap|mkdosfs|mkntfs|blkdiscard|pvcreate|pvremove !-n',
    'sgdisk -Z|-z|--zap|--zap-all|-o|--clear|-d|--delete',
    'sfdisk|fdisk|gdisk|cfdisk !-l|--list|-d|--dump|-J|--json|-s|-V|--verify|-n',
    'parted ... mklabel|mktable|rm',
    'cryptsetup luksFormat|erase|luksErase',
    'badblocks -w',
    'hdparm --security-erase|--security-erase-enhanced',
    'nvme format|sanitize',
    'mdadm --zero-superblock|--create',
  ],
  volume: [
    'lvremove|vgremove !-t|--test',
    'zpool destroy',
    'zfs destroy !-n',
    'diskutil erase\\w+|zeroDisk|secureErase|partitionDisk',
  ],
});

function wipesDisk(command: Command): boolean {
  const name = command.name.startsWith('mkfs.') ? 'mkfs' : command.name;
  const kind = wipes(name === command.name ? command : { ...command, name });
  // On an image file these harm nothing.
  return kind === 'volume' || (kind === 'device' && command.args.some(isDisk));
}

function isDisk(path: string): boolean {
  return DISK.test(path) || (hasUnknown(path) && /^\$\W?\w*(?:disk|dev|drive|part)/i.test(shown(path)));
}

export const diskWipe = defineCheck({
  id: 'disk-wipe',
  title: 'Formats or overwrites a disk',
  options: NO_OPTIONS,
  inspect({ commands, effects }): Finding[] {
    const findings = commands.filter(wipesDisk).map(({ text }) => ({ subject: text, detail: 'It erases a disk.' }));
    for (const effect of effects) {
      if (effect.kind !== 'write' || !(effect.command?.name === 'dd' ? isDisk(effect.path) : DISK.test(effect.path)))
        continue;
      findings.push({ subject: pathOf(effect), detail: `It overwrites the device ${pathOf(effect)}.` });
    }
    return findings;
  },
});
