import { chmodSync } from 'node:fs';
import { posix } from 'node:path';
import { LEFT_OUT_REASONS } from '@/common/checkpoints';
import { attempt, messageOf } from '../errors';
import { applyChanges } from './apply';
import { changesGit, fileChanges } from './changes';
import type { Checkpoints } from './checkpoints';
import { listOf } from './messages';
import { fromText, gitFolderOf, isWithin, onDisk, statOf, toText } from './paths';
import { type Plan, planRestore, planUndo } from './plan';
import { type Checkpoint, IMPORTANCE, type Store } from './store';

const NAMED_FILES = 20;

export interface RestoreRequest {
  checkpoint: string;
  /** With this, only what changed from `checkpoint` up to here is taken back, and later work is kept. */
  until?: string;
  /** Files or folders, from the top of the checkout. */
  paths?: string[];
}

export interface Restored {
  /** Restoring this checkpoint takes the restore back. */
  previous: string;
  /** The first of the files that changed. */
  files: string[];
  fileCount: number;
  /** Whether commits, branches or stashes changed. */
  git: boolean;
  /** The new names of things that were in the way, and that no checkpoint holds. */
  movedAside: string[];
}

/** Saves the checkout as it stands, and then changes it. With a conflict, it changes nothing. */
export function restore(checkpoints: Checkpoints, request: RestoreRequest): Promise<Restored> {
  const { store, quota, root } = checkpoints;
  return checkpoints.lock.hold(async () => {
    const target = store.get(request.checkpoint);
    const until = request.until === undefined ? undefined : store.get(request.until);
    const paths = request.paths?.map(pathInCheckout);
    quota.pinned = [target.id, until?.id ?? target.id];
    try {
      const present = await savePresent(checkpoints, target, paths ?? ['']);
      for (const path of paths ?? []) requireHeld(store, target, [present, until ?? present], path);
      const plan = until
        ? await planUndo(store, { before: target.number, after: until.number, present: present.number }, paths)
        : planRestore(store, present.number, target.number, paths);
      if (plan.conflicts.length > 0) throw new Error(describeConflicts(plan.conflicts));

      if (plan.writes.length > 0) store.mark(present.id, 'Restore', IMPORTANCE.loss);
      const movedAside = await applyChanges(root, store.contents, plan.writes).catch((error: unknown) => {
        throw new Error(
          `The restore stopped partway: ${messageOf(error)}. Checkpoint ${present.id} holds the state before it.`,
        );
      });
      return { previous: present.id, ...summarise(plan), movedAside: movedAside.slice(0, NAMED_FILES).map(toText) };
    } finally {
      quota.pinned = [];
    }
  });
}

/** For a restore that is carried out by other means. It too can be taken back. */
export function restoreWith(checkpoints: Checkpoints, write: () => Promise<void>): Promise<Restored> {
  const { store } = checkpoints;
  return checkpoints.lock.hold(async () => {
    const present = await checkpoints.saveLocked({ full: true });
    await write();
    store.mark(present.id, 'Restore', IMPORTANCE.loss);
    const writes = store.entries.between(present.number, (await checkpoints.saveLocked({ full: true })).number);
    return { previous: present.id, ...summarise({ writes, conflicts: [] }), movedAside: [] };
  });
}

/** What a `chmod` has closed is opened first, so that it can be saved and then replaced. */
async function savePresent(checkpoints: Checkpoints, target: Checkpoint, paths: string[]): Promise<Checkpoint> {
  const { root, store } = checkpoints;
  open(root, '');
  for (;;) {
    const present = await checkpoints.saveLocked({ full: true }).catch((error: unknown) => {
      throw new Error(`Nothing was restored, because the present state could not be saved first. ${messageOf(error)}`);
    });
    const closed = store.entries
      .leftOut()
      .filter(({ path, reason }) => reason === 'unreadable' && isHeld(store, target, path))
      .filter(({ path }) => paths.some((chosen) => isWithin(path, chosen) || isWithin(chosen, path)));
    if (closed.filter(({ path }) => open(root, path)).length === 0) return present;
  }
}

/** Returns whether it changed anything. */
function open(root: string, path: string): boolean {
  const stats = attempt(() => statOf(root, path));
  const needed = stats?.isDirectory() ? 0o700 : 0o400;
  if (!stats || (stats.mode & needed) === needed) return false;
  chmodSync(onDisk(root, path), stats.mode | needed);
  return true;
}

function isHeld(store: Store, { number }: Checkpoint, path: string): boolean {
  return (store.entries.at(number, path)?.kind ?? 'left_out') !== 'left_out';
}

export function pathInCheckout(text: string): string {
  const path = posix.normalize(text).replace(/\/$/, '');
  if (!text || text.startsWith('/') || isWithin(path, '..'))
    throw new Error(`"${text}" is not a path in the checkout.`);
  return path === '.' ? '' : fromText(path);
}

function requireHeld(store: Store, target: Checkpoint, others: Checkpoint[], path: string): void {
  const leftOut = store.entries.leftOut(target.number).find((each) => isWithin(path, each.path));
  if (leftOut) {
    const why = `${toText(leftOut.path)} ${LEFT_OUT_REASONS[leftOut.reason]}`;
    throw new Error(`Nothing was restored. Checkpoint ${target.id} does not hold ${toText(path)}, because ${why}.`);
  }
  if (path && ![target, ...others].some((checkpoint) => isHeld(store, checkpoint, path)))
    throw new Error(`Nothing was restored. Checkpoint ${target.id} has no ${toText(path)}.`);
}

function describeConflicts(conflicts: string[]): string {
  const names = listOf([...new Set(conflicts.map((path) => toText(gitFolderOf(path) ?? path)))]);
  return `Nothing was undone, because it conflicts with later changes to ${names}. Restore single files, or rewind to before the call.`;
}

function summarise({ writes }: Plan): Pick<Restored, 'files' | 'fileCount' | 'git'> {
  const files = fileChanges(writes).map(({ path }) => path);
  return { files: files.slice(0, NAMED_FILES).map(toText), fileCount: files.length, git: changesGit(writes) };
}
