import { existsSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { readBoundedFile } from '@/guard/files';
import { fieldsOf, lineIfAny, lineOf, resolve, withScratchIndex, withVariables } from '../git';
import type { SessionRepo } from '../session-repo';
import { feedPaths, foldersAbove, listPaths, listWorkingFiles, statOf, usualMode } from './files';
import { MARKS, type Manifest } from './manifest';
import { CheckpointStore, copyObjects } from './store';

const MAX_MARK_BYTES = 4e6;

/**
 * Saves the working tree, index, HEAD and stashes, and changes none of them. Returns the checkpoint's id.
 * `alsoFiles` are saved even if they are ignored.
 */
export async function saveCheckpoint(repo: SessionRepo, alsoFiles: string[] = []): Promise<string> {
  const store = new CheckpointStore(repo);
  await store.create();
  const files = listWorkingFiles(repo).then((listed) => listed.concat(alsoFiles));
  const [{ tree, ...permissions }, state] = await Promise.all([saveFiles(store, files), saveGitState(store)]);
  return store.add(tree, { ...state, ...permissions });
}

function saveFiles(
  store: CheckpointStore,
  listing: Promise<string[]>,
): Promise<{ tree: string } & Pick<Manifest, 'umask' | 'modes'>> {
  return withScratchIndex(store.folder, store.index, async (index) => {
    const git = withVariables(store.git, { GIT_INDEX_FILE: index });
    const [{ files, ...permissions }, known, touched] = await Promise.all([
      listing.then((listed) => survey(store.repo, listed)),
      listPaths(git, ['ls-files', '-z']),
      listPaths(git, ['diff-files', '-z', '--name-only']),
    ]);
    const gone = known.filter((file) => !files.has(file));
    const unchanged = new Set(known);
    for (const file of touched) unchanged.delete(file);
    const changed = [...files].filter((file) => !unchanged.has(file));
    await feedPaths(git, ['update-index', '--force-remove'], gone);
    await feedPaths(git, ['update-index', '--add', '--remove', '--replace'], changed);
    const tree = await lineOf(git(['write-tree']));
    if (existsSync(index)) renameSync(index, store.index);
    return { tree, ...permissions };
  });
}

/** Keeps the files and links that are really there. A folder in the list is a nested repository. */
async function survey(
  repo: SessionRepo,
  listed: string[],
): Promise<{ files: Set<string> } & Pick<Manifest, 'umask' | 'modes'>> {
  const umask = process.umask();
  const files = new Set<string>();
  const links = new Set<string>();
  const modes: Manifest['modes'] = [];
  for (const [count, file] of listed.entries()) {
    // The keeper must go on answering other calls.
    if (count % 2000 === 1999) await setImmediate();
    const stats = statOf(repo, file);
    if (stats?.isSymbolicLink()) links.add(file);
    else if (!stats?.isFile()) continue;
    else if ((stats.mode & 0o7777) !== usualMode(stats.mode, umask)) modes.push([file, stats.mode & 0o7777]);
    files.add(file);
  }
  // Git still lists the files of a tracked folder that has become a link.
  if (links.size > 0)
    for (const file of files) if (foldersAbove(file).some((folder) => links.has(folder))) files.delete(file);
  return { files, umask, modes };
}

function saveGitState(store: CheckpointStore): Promise<Omit<Manifest, 'umask' | 'modes'>> {
  const { git, gitDir, index: liveIndex } = store.repo;
  return withScratchIndex(store.folder, liveIndex, async (index) => {
    const [head, branch, stashes, has, blob] = await Promise.all([
      resolve(git, 'HEAD'),
      lineIfAny(git(['symbolic-ref', '--quiet', 'HEAD'])),
      listStashes(store.repo),
      resolve(store.git, 'HEAD'),
      existsSync(index) ? lineOf(store.git(['hash-object', '-w', '--no-filters', index])) : undefined,
    ]);
    await copyObjects({ from: git, to: store.folder, has, index, manifest: { head, stashes } });
    const marks = MARKS.filter((mark) => existsSync(path.join(gitDir, mark)));
    return {
      ...{ head, branch, stashes },
      index: blob ? { blob, mtimeMs: statSync(index).mtimeMs } : undefined,
      marks: Object.fromEntries(marks.map((mark) => [mark, readBoundedFile(path.join(gitDir, mark), MAX_MARK_BYTES)])),
    };
  });
}

async function listStashes({ git }: SessionRepo): Promise<Manifest['stashes']> {
  const entries = await fieldsOf(git(['stash', 'list', '-z', '--format=%H %gs']));
  return entries.map((entry) => ({
    commit: entry.slice(0, entry.indexOf(' ')),
    subject: entry.slice(entry.indexOf(' ') + 1),
  }));
}
