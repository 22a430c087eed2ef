import {
  chmodSync,
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { resolve, withScratchIndex, withVariables } from '../git';
import type { SessionRepo } from '../session-repo';
import { feedPaths, foldersAbove, listPaths, listWorkingFiles, onDisk, statOf, usualMode } from './files';
import { MARKS, type Manifest, readManifest } from './manifest';
import { saveCheckpoint } from './save';
import { CheckpointStore, copyObjects } from './store';

/** With `paths`, only the files there come back. */
export async function restoreCommit(repo: SessionRepo, checkpoint: string, paths?: string[]): Promise<void> {
  if (!paths) return restoreCheckpoint(repo, checkpoint, await saveBeforeRestore(repo, checkpoint));
  const store = new CheckpointStore(repo);
  await readManifest(store, checkpoint);
  await withScratchIndex(store.folder, undefined, (index) =>
    store.git(['--literal-pathspecs', 'checkout', checkpoint, '--', ...paths], { env: { GIT_INDEX_FILE: index } }),
  );
}

/** Saves the present state, with any ignored files that restoring `checkpoint` would overwrite. */
async function saveBeforeRestore(repo: SessionRepo, checkpoint: string): Promise<string> {
  repo.requireCheckout();
  const store = new CheckpointStore(repo);
  await readManifest(store, checkpoint);
  const files = await filesIn(store, checkpoint);
  const inTheWay = [...new Set(files.flatMap(foldersAbove)), ...files.flatMap((file) => filesAt(repo, file))];
  return saveCheckpoint(repo, inTheWay);
}

/** Puts the checkout back as it was. `present` is the checkpoint of how it is now. */
async function restoreCheckpoint(repo: SessionRepo, checkpoint: string, present: string): Promise<void> {
  const store = new CheckpointStore(repo);
  const [then, now] = await Promise.all([readManifest(store, checkpoint), readManifest(store, present)]);
  await restoreIndex(store, then, now);
  if (then.branch !== now.branch) await keepTip(repo, then);
  await restoreHead(repo, then);
  await restoreStashes(repo, then, now);
  await restoreFiles(store, checkpoint, present);

  const unusual = new Map(then.modes);
  for (const file of await filesIn(store, checkpoint)) {
    const stats = statOf(repo, file);
    if (!stats?.isFile()) continue;
    const mode = unusual.get(file) ?? usualMode(stats.mode, then.umask);
    if (mode !== (stats.mode & 0o7777)) chmodSync(onDisk(repo, file), mode);
  }
}

function filesIn({ git }: CheckpointStore, checkpoint: string): Promise<string[]> {
  return listPaths(git, ['ls-tree', '-rz', '--name-only', checkpoint]);
}

/** The file, or everything in the folder that has taken its place. */
function filesAt(repo: SessionRepo, file: string): string[] {
  if (path.basename(file) === '.git')
    throw new Error(`Nothing was restored: the repository in ${path.dirname(file)} is in the way. Move it first.`);
  if (!statOf(repo, file)?.isDirectory()) return [file];
  return readdirSync(onDisk(repo, file), 'latin1').flatMap((name) => filesAt(repo, `${file}/${name}`));
}

/** It goes first, and takes git's own lock, so that nothing changes while a git command is at work. */
async function restoreIndex(store: CheckpointStore, then: Manifest, now: Manifest): Promise<void> {
  const { index, gitDir } = store.repo;
  const lock = `${index}.lock`;
  if (existsSync(lock))
    throw new Error('Nothing was restored: git is at work in the checkout (.git/index.lock). Try again.');
  const outputTo = openSync(lock, 'wx');
  try {
    if (then.index) await store.git(['cat-file', 'blob', then.index.blob], { outputTo });
    await copyObjects({
      from: store.git,
      to: gitDir,
      has: now.head,
      index: then.index ? lock : `${lock}.none`,
      manifest: then,
    });
  } catch (error) {
    rmSync(lock);
    throw error;
  } finally {
    closeSync(outputTo);
  }
  if (then.index) utimesSync(lock, new Date(), new Date(then.index.mtimeMs));
  renameSync(lock, index);
  if (!then.index) rmSync(index);
}

/** The present checkpoint holds only the current branch, so another that is about to be rewound is kept under a new name. */
async function keepTip({ git }: SessionRepo, { branch, head }: Manifest): Promise<void> {
  const tip = branch && (await resolve(git, branch));
  if (tip && tip !== head) await git(['update-ref', `${branch}-before-restore-${tip.slice(0, 7)}`, tip]);
}

async function restoreHead({ git, gitDir }: SessionRepo, { head, branch, marks }: Manifest): Promise<void> {
  const move = ['update-ref', '-m', 'Agent Guard: restored a checkpoint', '--no-deref'];
  if (head) await git([...move, branch ?? 'HEAD', head]);
  else if (branch) await git([...move, '-d', branch]);
  if (branch) await git(['symbolic-ref', 'HEAD', branch]);
  for (const mark of MARKS) {
    const content = marks[mark];
    if (content === undefined) rmSync(path.join(gitDir, mark), { force: true });
    else writeFileSync(path.join(gitDir, mark), content);
  }
}

/** Dropped stashes return to their places. Newer ones stay, on top. */
async function restoreStashes({ git }: SessionRepo, then: Manifest, now: Manifest): Promise<void> {
  const newer = now.stashes.filter(({ commit }) => !then.stashes.some((stash) => stash.commit === commit));
  const stashes = [...newer, ...then.stashes];
  if (stashes.length === now.stashes.length) return;
  await git(['stash', 'clear']);
  for (const { commit, subject } of stashes.reverse()) await git(['stash', 'store', '-m', subject, commit]);
}

async function restoreFiles(store: CheckpointStore, checkpoint: string, present: string): Promise<void> {
  const { repo } = store;
  const differing = (filter: string): Promise<string[]> =>
    listPaths(store.git, ['diff-tree', '-r', '-z', '--name-only', `--diff-filter=${filter}`, present, checkpoint]);
  await withScratchIndex(store.folder, undefined, async (index) => {
    const git = withVariables(store.git, { GIT_INDEX_FILE: index });
    await git(['read-tree', checkpoint]);
    await feedPaths(git, ['checkout-index', '--force'], await differing('AMT'));
  });

  // Listed now, under the restored .gitignore: a file that was ignored then is not new, only unsaved.
  const visible = new Set(await listWorkingFiles(repo));
  for (const file of await differing('D')) {
    const folders = foldersAbove(file);
    const isThere =
      statOf(repo, file)?.isDirectory() === false && folders.every((folder) => statOf(repo, folder)?.isDirectory());
    if (!isThere || !visible.has(file)) continue;
    unlinkSync(onDisk(repo, file));
    for (const folder of folders) if (readdirSync(onDisk(repo, folder)).length === 0) rmdirSync(onDisk(repo, folder));
  }
}
