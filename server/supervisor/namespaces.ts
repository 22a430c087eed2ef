import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '@/guard/errors';
import type { Account } from '../protocol/launch';
import { KEEPER_DATA_MOUNT, type SessionPaths } from '../protocol/layout';
import { type Host, runAsRoot } from './host';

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
    await run(...READ_ONLY_MACHINE, ...ownProcesses, 'env', '--default-signal', 'true');
    return undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return 'The package bubblewrap is not installed.';
    const profile = await run(...READ_ONLY_MACHINE, 'cat', '/proc/self/attr/current').catch(() => '');
    return profile.includes('unpriv_bwrap')
      ? 'The AppArmor profile bwrap-userns-restrict takes away the capabilities that a session needs to start. See "Namespaces are not available" in docs/operations.md.'
      : messageOf(error);
  }
}

/**
 * The start of a command that runs the rest in the session's own mounts. The keeper runs inside them,
 * so that the guard sees the files that the agent sees.
 */
export function inOwnMounts({ layout, runtime }: Host, { home }: Account, session: SessionPaths): string[] {
  const hidden = ['/home', '/root', '/run'].filter(existsSync);
  const resolver = existsSync('/etc/resolv.conf') ? path.dirname(realpathSync('/etc/resolv.conf')) : '';
  const readable = [
    runtime.folder,
    layout.agents,
    path.dirname(layout.keeperSocket),
    ...(resolver.startsWith('/run/') ? [resolver] : []),
  ];
  return [
    ...READ_ONLY_MACHINE,
    ...hidden.flatMap((folder) => ['--tmpfs', folder]),
    ...[
      '--bind',
      session.tmp,
      '/tmp',
      '--perms',
      '1777',
      '--tmpfs',
      '/var/tmp',
      '--dir',
      layout.data,
      '--tmpfs',
      layout.data,
    ],
    ...readable.flatMap((folder) => mount('--ro-bind', folder)),
    ...[home, session.folder, session.run].flatMap((folder) => mount('--bind', folder)),
    ...['--bind', layout.data, KEEPER_DATA_MOUNT],
    '--',
  ];
}

/** With `--dir`, because the parents that bubblewrap makes for a mount are private to root. */
function mount(how: '--bind' | '--ro-bind', folder: string): string[] {
  return ['--dir', folder, how, folder, folder];
}
