import { existsSync, realpathSync, statfsSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '@/guard/errors';
import { KEEPER_DATA_MOUNT, Layout } from '../protocol/layout';
import { runAsRoot } from '../supervisor/host';
import type { BackEnd } from './back-end';
import { storedFor } from './home';
import { withMemoryFolders } from './limits/command';
import { LAYERS, mountHome, OVERLAY_OPTIONS } from './mount-home';
import { inOwnNetwork, networkMounts } from './network';

const NOBODY = 65_534;
const READ_ONLY_MACHINE = [
  'bwrap',
  '--ro-bind',
  '/',
  '/',
  '--dev',
  '/dev',
  '--perms',
  '1777',
  '--tmpfs',
  '/dev/shm',
  '--bind',
  '/proc',
  '/proc',
];

/** By their numbers in statfs(2). None can hold the writable layer of an overlay. */
const UNFIT_FILE_SYSTEMS = new Map([
  [0x794c7630, 'an overlay'],
  [0x6969, 'NFS'],
  [0xfe534d42, 'SMB'],
  [0x65735546, 'FUSE'],
]);

/** Why a session's home cannot be a copy-on-write view here, if it cannot. It writes nothing, as the disk may be full. */
export async function findOverlayFault(data: string): Promise<string | undefined> {
  const unfit = UNFIT_FILE_SYSTEMS.get(statfsSync(data).type);
  if (unfit) return `${data} is on ${unfit}, which cannot hold sessions' homes. Keep it on a local disk or a volume.`;
  const folders = ['lower', 'upper', 'work'];
  const options = [...folders.map((name) => `${name}dir=/dev/shm/${name}`), OVERLAY_OPTIONS].join(',');
  return runAsRoot(
    ...READ_ONLY_MACHINE,
    ...folders.flatMap((name) => ['--dir', `/dev/shm/${name}`]),
    ...['mount', '--no-mtab', '-t', 'overlay', '-o', options, 'overlay', '/dev/shm/lower'],
  ).then(
    () => undefined,
    (error: unknown) => `Sessions' homes need overlay mounts, from Linux 5.10 or later. ${messageOf(error)}`,
  );
}

/** Why sessions cannot have namespaces here, if they cannot. Most containers refuse them, even to root. */
export async function findNamespacesFault(run = runAsRoot): Promise<string | undefined> {
  const ownProcesses = ['bwrap', '--dev-bind', '/', '/', '--unshare-pid', '--unshare-ipc', '--proc', '/proc'];
  try {
    await run(...READ_ONLY_MACHINE, ...ownProcesses, 'true');
    return await findNetworkFault(run);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return 'The package bubblewrap is not installed.';
    const profile = await run(...READ_ONLY_MACHINE, 'cat', '/proc/self/attr/current').catch(() => '');
    return profile.includes('unpriv_bwrap')
      ? 'The AppArmor profile bwrap-userns-restrict takes away the capabilities that a session needs to start. See "Namespaces are not available" in docs/operations.md.'
      : messageOf(error);
  }
}

function findNetworkFault(run: typeof runAsRoot): Promise<string | undefined> {
  // Standard input stands in for the channel, and ends at once.
  return run('env', 'NODE_CHANNEL_FD=0', ...inOwnNetwork(NOBODY), 'true').then(
    () => undefined,
    (error: unknown) =>
      `A session's network needs the packages nftables and iproute2, and the kernel's nft_tproxy. ${messageOf(error)}`,
  );
}

export const namespaces: BackEnd = {
  // The owner has the session's mounts, so that the guard sees the files that the agent sees.
  aroundOwner({ account, data, mounts, limits }) {
    const hidden = ['/home', '/root', '/run'].filter(existsSync);
    const resolver = existsSync('/etc/resolv.conf') ? path.dirname(realpathSync('/etc/resolv.conf')) : '';
    const readable = [...mounts.readable, ...(resolver.startsWith('/run/') ? [resolver] : [])];
    return [
      ...READ_ONLY_MACHINE,
      ...hidden.flatMap((folder) => ['--tmpfs', folder]),
      ...(mounts.tmp ? ['--bind', mounts.tmp, '/tmp'] : ['--perms', '1777', '--tmpfs', '/tmp']),
      ...['--perms', '1777', '--tmpfs', '/var/tmp'],
      ...['--dir', data, '--tmpfs', data],
      ...readable.flatMap((folder) => mount('--ro-bind', folder)),
      ...[account.home, ...mounts.writable].flatMap((folder) => mount('--bind', folder)),
      ...['--bind', data, KEEPER_DATA_MOUNT],
      '--',
      ...withMemoryFolders(limits, ['/dev/shm', '/var/tmp']),
    ];
  },

  mountHome,

  inPersonsHome: (sandbox, pid) => [
    ...['nsenter', `--target=${pid}`, '--net'],
    ...['bwrap', '--dev-bind', '/', '/', '--bind', storedFor(sandbox).personsHome, sandbox.account.home, '--'],
  ],

  aroundInit({ account, data, installId, mounts, network }) {
    const layout = new Layout(data, installId);
    const ownersAlone = [KEEPER_DATA_MOUNT, LAYERS, path.dirname(layout.keeperSocket), layout.sandboxSockets];
    return [
      // As process 1, it takes no signal from the others.
      ...['bwrap', '--dev-bind', '/', '/', '--unshare-pid', '--as-pid-1', '--unshare-ipc', '--proc', '/proc'],
      ...ownersAlone.flatMap((folder) => ['--tmpfs', folder]),
      ...(network ? networkMounts([account.home, layout.run, '/tmp']) : []),
      ...mounts.replaced.flatMap(({ folder, by }) => ['--ro-bind', by, folder]),
      '--',
    ];
  },
};

/** With `--dir`, because the parents that bubblewrap makes for a mount are private to root. */
function mount(how: '--bind' | '--ro-bind', folder: string): string[] {
  return ['--dir', folder, how, folder, folder];
}
