// Where a session's own home is kept, and what it takes from its person's.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT_ENVIRONMENT } from '../protocol/drop';
import { KEEPER_DATA_MOUNT, Layout } from '../protocol/layout';
import { run } from '../run';
import { MIRRORS, STATE } from '../workspace/session-repo';
import type { SandboxDescription } from './description';

/** Caches are not worth a copy. */
const NOT_COPIED = ['work', STATE, '.cache', '.npm'];

/** What the owner finds on disk. With namespaces, nothing in the sandbox can reach these paths. */
export interface Stored {
  layout: Layout;
  personsHome: string;
  sessionsHome: string;
  checkout: string;
  /** The session's checkpoints. */
  store: string;
}

export function storedFor({ backEnd, data, installId, account, mounts }: SandboxDescription): Stored {
  const layout = new Layout(backEnd === 'namespaces' ? KEEPER_DATA_MOUNT : data, installId);
  const personsHome = path.join(layout.homes, account.name);
  return {
    ...{ layout, personsHome },
    sessionsHome: layout.sessionHome(account.name, mounts.folder),
    checkout: path.join(personsHome, mounts.folder),
    store: path.join(layout.checkpointsOf(account.name), path.basename(mounts.folder)),
  };
}

/** $HOME. Only mounts can put a session's own home at the path of its person's. */
export function homeOf(sandbox: SandboxDescription): string {
  return hasCopiedHome(sandbox) ? storedFor(sandbox).sessionsHome : sandbox.account.home;
}

/** What a session must not see of its person's home, relative to it: all that belongs to sessions. */
export function hiddenInHome(personsHome: string, folder: string): string[] {
  const state = path.join(personsHome, STATE);
  const others = existsSync(state) ? readdirSync(state).filter((name) => name !== path.basename(folder)) : [];
  const oldCheckpoints = oldCheckpointsOf(personsHome, folder);
  return ['work', MIRRORS, ...others.map((name) => path.join(STATE, name)), ...oldCheckpoints];
}

/** Version 0.2 kept a session's checkpoints in the person's home. */
export function oldCheckpointsOf(personsHome: string, folder: string): string[] {
  const store = path.join(STATE, path.basename(folder), 'checkpoints');
  return existsSync(path.join(personsHome, store)) ? [store] : [];
}

/** As the account. Without namespaces there is no copy-on-write view, so a session's first run makes a real copy. */
export async function copyHomeOnce(sandbox: SandboxDescription): Promise<void> {
  const { personsHome, sessionsHome, store } = storedFor(sandbox);
  const mark = path.join(store, 'home-copied');
  if (!hasCopiedHome(sandbox) || existsSync(mark)) return;
  const excluded = NOT_COPIED.map((folder) => `--exclude=./${folder}`);
  const copy = 'to=$1; shift; tar --create --sparse "$@" . | tar --extract --preserve-permissions --directory "$to"';
  await run(['sh', '-c', copy, 'sh', sessionsHome, ...excluded], { env: ROOT_ENVIRONMENT, cwd: personsHome });
  mkdirSync(store, { recursive: true, mode: 0o700 });
  writeFileSync(mark, '');
}

function hasCopiedHome({ backEnd, mounts }: SandboxDescription): boolean {
  return backEnd === 'account' && mounts.home === 'session';
}
