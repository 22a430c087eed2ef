import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '@/guard/errors';
import { KEEPER_DATA_MOUNT, Layout } from '../protocol/layout';
import { runAsRoot } from '../supervisor/host';
import type { BackEnd } from './back-end';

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

/** Why sessions cannot have namespaces here, if they cannot. Most containers refuse them, even to root. */
export async function findNamespacesFault(run = runAsRoot): Promise<string | undefined> {
  const ownProcesses = ['bwrap', '--dev-bind', '/', '/', '--unshare-pid', '--unshare-ipc', '--proc', '/proc'];
  try {
    await run(...READ_ONLY_MACHINE, ...ownProcesses, 'true');
    return undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return 'The package bubblewrap is not installed.';
    const profile = await run(...READ_ONLY_MACHINE, 'cat', '/proc/self/attr/current').catch(() => '');
    return profile.includes('unpriv_bwrap')
      ? 'The AppArmor profile bwrap-userns-restrict takes away the capabilities that a session needs to start. See "Namespaces are not available" in docs/operations.md.'
      : messageOf(error);
  }
}

export const namespaces: BackEnd = {
  // The owner has the session's mounts, so that the guard sees the files that the agent sees.
  aroundOwner({ account, data, mounts }) {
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
    ];
  },

  aroundInit({ data, installId, mounts }) {
    const layout = new Layout(data, installId);
    const ownersAlone = [KEEPER_DATA_MOUNT, path.dirname(layout.keeperSocket), layout.sandboxSockets];
    return [
      // As process 1, it takes no signal from the others.
      ...['bwrap', '--dev-bind', '/', '/', '--unshare-pid', '--as-pid-1', '--unshare-ipc', '--proc', '/proc'],
      ...ownersAlone.flatMap((folder) => ['--tmpfs', folder]),
      ...mounts.replaced.flatMap(({ folder, by }) => ['--ro-bind', by, folder]),
      '--',
    ];
  },
};

/** With `--dir`, because the parents that bubblewrap makes for a mount are private to root. */
function mount(how: '--bind' | '--ro-bind', folder: string): string[] {
  return ['--dir', folder, how, folder, folder];
}
