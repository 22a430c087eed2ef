// What a restore or an undo will write.
import { rmSync, writeFileSync } from 'node:fs';
import type { Write } from './apply';
import { type Change, type Entry, isSame } from './entries';
import { localGit } from './git';
import { foldersAbove, gitFolderOf, isGitBookkeeping, isGitObject, isWithinAny } from './paths';
import type { Store } from './store';

/** A SQLite database is whole only together with these. */
const DATABASE_COMPANIONS = ['-wal', '-shm', '-journal'];
/** A merge reads only the store's own files, so it needs nothing of the checkout's git. */
const git = localGit({ PATH: '/usr/bin:/bin:/usr/local/bin' });
const MERGED_BYTES = 8 * 1024 * 1024;

export interface Plan {
  writes: Write[];
  /** Paths that were changed again later, in a way that cannot be kept. */
  conflicts: string[];
}

/** From checkpoint `present` to checkpoint `target`, by their numbers. */
export function planRestore(store: Store, present: number, target: number, paths?: string[]): Plan {
  return { writes: restorable(store, store.entries.between(present, target), target, paths), conflicts: [] };
}

/** Takes back what happened from `before` to `after`, and keeps what has happened since. */
export async function planUndo(
  store: Store,
  { before, after, present }: Record<'before' | 'after' | 'present', number>,
  paths?: string[],
): Promise<Plan> {
  const later = new Map(store.entries.between(after, present).map((change) => [change.path, change.to]));
  const writes = new Map<string, Write>();
  const conflicts: string[] = [];
  for (const change of restorable(store, store.entries.between(after, before), before, paths)) {
    const { path, from, to } = change;
    const now = later.has(path) ? later.get(path) : from;
    if (isSame(now, to)) continue;
    if (isSame(now, from) || (now?.kind === 'folder' && to?.kind === 'folder')) {
      writes.set(path, { path, from: now, to });
    } else if (!isGitBookkeeping(path)) {
      const merge = gitFolderOf(path) === undefined && (await mergeFile(store, change, now));
      if (merge) writes.set(path, merge);
      else conflicts.push(path);
    }
  }

  // A file comes back only into a folder, which later work may have removed or replaced.
  for (const { path } of [...writes.values()].filter(({ to }) => to)) {
    for (const folder of foldersAbove(path).filter((each) => later.has(each) && !writes.has(each))) {
      if (!later.get(folder)) writes.set(folder, { path: folder, to: store.entries.at(before, folder) });
      else if (later.get(folder)?.kind !== 'folder' && !conflicts.includes(folder)) conflicts.push(folder);
    }
  }
  return { writes: [...writes.values()].sort((a, b) => (a.path < b.path ? -1 : 1)), conflicts };
}

function restorable(store: Store, changes: Change[], target: number, paths?: string[]): Change[] {
  const unknown = new Set(store.entries.leftOut(target).map(({ path }) => path));
  const removed = new Set(changes.filter(({ to }) => to?.kind !== 'folder').map(({ path }) => path));
  const chosen = new Set(paths?.flatMap((path) => [path, ...DATABASE_COMPANIONS.map((end) => path + end)]));
  const aboveChosen = new Set(paths?.flatMap(foldersAbove));
  return changes.filter(({ path, from, to }) => {
    if (isWithinAny(path, unknown)) return false;
    if (!to && from?.kind === 'left_out') return false;
    // Later commits may need it, and it is in nobody's way.
    if (!to && isGitObject(path) && !removed.has(gitFolderOf(path) as string)) return false;
    return (
      !paths || isWithinAny(path, chosen) || (aboveChosen.has(path) && to?.kind === 'folder' && from?.kind !== 'folder')
    );
  });
}

/** Git's three-way merge. It fails where the same lines changed again, and on a binary file. */
async function mergeFile(store: Store, { path, from, to }: Change, now?: Entry): Promise<Write | undefined> {
  if (!isMergeable(from) || !isMergeable(to) || !isMergeable(now)) return undefined;
  const sides = Object.entries({ now, from, to }).map(([name, entry]) => ({
    file: `${store.folder}/merge-${name}`,
    entry,
  }));
  try {
    for (const { file, entry } of sides) writeFileSync(file, store.contents.read(entry.content));
    const text = await git(store.folder, ['merge-file', '--stdout', ...sides.map(({ file }) => file)], '').catch(
      () => {},
    );
    if (text === undefined) return undefined;
    const mode = now.mode === from.mode ? to.mode : now.mode;
    return { path, from: now, to: { ...to, mode }, merged: Buffer.from(text, 'latin1') };
  } finally {
    for (const { file } of sides) rmSync(file, { force: true });
  }
}

function isMergeable(entry: Entry | undefined): entry is Entry {
  return entry?.kind === 'file' && entry.size <= MERGED_BYTES;
}
