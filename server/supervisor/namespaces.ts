import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type { Account } from '../protocol/launch';
import type { SessionPaths } from '../protocol/layout';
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

/** Most containers refuse them, even to root. */
export function namespacesWork(): Promise<boolean> {
  const ownProcesses = ['bwrap', '--dev-bind', '/', '/', '--unshare-pid', '--unshare-ipc', '--proc', '/proc'];
  return runAsRoot(...READ_ONLY_MACHINE, ...ownProcesses, 'env', '--default-signal', 'true').then(
    () => true,
    () => false,
  );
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
    '--',
  ];
}

/** With `--dir`, because the parents that bubblewrap makes for a mount are private to root. */
function mount(how: '--bind' | '--ro-bind', folder: string): string[] {
  return ['--dir', folder, how, folder, folder];
}
