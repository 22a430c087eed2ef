// Runs as root in the owner's own mounts. The account controls every path in a home, so root follows none of them.

import { execFileSync } from 'node:child_process';
import {
  chownSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readlinkSync,
  rmSync,
} from 'node:fs';
import path from 'node:path';
import { attempt } from '@/guard/errors';
import { ROOT_ENVIRONMENT } from '../protocol/drop';
import type { SandboxDescription } from './description';
import { hiddenInHome, oldCheckpointsOf, storedFor } from './home';

/** In memory, and gone with the owner. */
export const LAYERS = '/run/agent-guard-layers';
const O_PATH = 0o10000000;
/** A folder that a session makes hides the person's of that name for good, so the person's home has these first. */
const USUAL_FOLDERS = ['.config', '.local/bin', '.local/lib/node_modules', '.local/share'];

export const OVERLAY_OPTIONS = [
  // Or a folder that came from the person's home could not be renamed.
  'redirect_dir=on',
  // These would tie the session's layer to the inodes of the person's home, which changes, and is restored from backups.
  'index=off,metacopy=off,xino=off',
  // Or each Stop would wait until the whole disk is synced.
  'volatile',
].join(',');

export function mountHome(sandbox: SandboxDescription): void {
  const { account, mounts } = sandbox;
  const { personsHome } = storedFor(sandbox);
  const open = (home: string, folder: string): number => asAccount(account.uid, () => openFolder(home, folder));
  if (mounts.home === 'person') {
    mount(
      ['-t', 'tmpfs', '-o', `uid=${account.uid},mode=700`, 'tmpfs', '/proc/self/fd/3'],
      [open(account.home, 'work')],
    );
    return;
  }

  asAccount(account.uid, () => {
    for (const folder of USUAL_FOLDERS) attempt(() => mkdirSync(path.join(personsHome, folder), { recursive: true }));
  });
  const oldCheckpoints = mounts.home === 'throwaway' ? oldCheckpointsOf(personsHome, mounts.folder) : [];
  const real = [mounts.folder, ...oldCheckpoints].map((folder) => ({ folder, source: open(personsHome, folder) }));
  mount(['-t', 'overlay', '-o', `${layersOf(sandbox)},${OVERLAY_OPTIONS}`, 'overlay', account.home]);
  for (const { folder, source } of real) {
    asAccount(account.uid, () => clearWayTo(account.home, folder));
    mount(['--bind', '/proc/self/fd/3', '/proc/self/fd/4'], [source, open(account.home, folder)]);
  }
}

/** From the top: what the session has changed, a mask over what it must not see, and the person's home. */
function layersOf(sandbox: SandboxDescription): string {
  const { id, account, mounts } = sandbox;
  const { layout, personsHome, sessionsHome } = storedFor(sandbox);
  const mask = makeMask(
    asAccount(account.uid, () => hiddenInHome(personsHome, mounts.folder)),
    account.uid,
  );
  if (mounts.home === 'session')
    return `upperdir=${sessionsHome},workdir=${makeFolder(layout.session(id).overlayWork, 0)},lowerdir=${mask}:${personsHome}`;
  // Only one mount may write to a layer, and that may be the running session's.
  const lower = [...[sessionsHome].filter(existsSync), mask, personsHome].join(':');
  return `upperdir=${makeFolder(`${LAYERS}/upper`, account.uid)},workdir=${makeFolder(`${LAYERS}/work`, 0)},lowerdir=${lower}`;
}

/** A layer of whiteouts. Unlike a mount over a folder, one stays in force when its parent is renamed. */
function makeMask(hidden: string[], uid: number): string {
  const mask = makeFolder(`${LAYERS}/mask`, uid);
  const whiteout = `${LAYERS}/whiteout`;
  runAsRoot('mknod', [whiteout, 'c', '0', '0']);
  for (const name of hidden) {
    for (const folder of stepsTo(mask, path.dirname(name))) makeFolder(folder, uid);
    linkSync(whiteout, path.join(mask, name));
  }
  return mask;
}

function makeFolder(folder: string, uid: number): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chownSync(folder, uid, uid);
  return folder;
}

/** An earlier run may have left a file or a link where a mount must go. */
function clearWayTo(home: string, folder: string): void {
  for (const step of stepsTo(home, folder))
    if (lstatSync(step, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(step);
}

function stepsTo(home: string, folder: string): string[] {
  return folder === '.' ? [] : [...stepsTo(home, path.dirname(folder)), path.join(home, folder)];
}

/** A descriptor names the folder that was checked, whatever takes its place afterwards. */
function openFolder(home: string, folder: string): number {
  const wanted = path.join(home, folder);
  if (!lstatSync(wanted, { throwIfNoEntry: false })) mkdirSync(wanted, { recursive: true });
  const descriptor = openSync(wanted, O_PATH | constants.O_NOFOLLOW);
  if (!fstatSync(descriptor).isDirectory() || readlinkSync(`/proc/self/fd/${descriptor}`) !== wanted)
    throw new Error(`~/${folder} must be a folder, with no link on the way to it.`);
  return descriptor;
}

function asAccount<Result>(uid: number, work: () => Result): Result {
  process.setgroups?.([]);
  process.setegid?.(uid);
  process.seteuid?.(uid);
  try {
    return work();
  } finally {
    process.seteuid?.(0);
    process.setegid?.(0);
  }
}

function mount(args: string[], descriptors: number[] = []): void {
  runAsRoot('mount', ['--no-mtab', '--no-canonicalize', ...args], descriptors);
  for (const descriptor of descriptors) closeSync(descriptor);
}

function runAsRoot(program: string, args: string[], descriptors: number[] = []): void {
  const env = ROOT_ENVIRONMENT as unknown as NodeJS.ProcessEnv;
  execFileSync(program, args, { env, stdio: ['ignore', 'ignore', 'pipe', ...descriptors] });
}
