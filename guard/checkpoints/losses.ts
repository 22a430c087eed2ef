// Which deleted or emptied files were work: not named by the call, not moved, and not in git.
import { createHash } from 'node:crypto';
import type { Checkpoints } from './checkpoints';
import type { Change, Entry } from './entries';
import { Pace } from './pace';
import { foldersAbove, gitFolderOf, nameOf } from './paths';

/** Programs make these again by themselves. */
const THROWAWAY =
  /\.(?:log|tmp|temp|pid|sock|sw[op]|pyc|o|class|tsbuildinfo|orig|rej)$|-(?:wal|shm|journal)$|(?:^|\/)\.(?:DS_Store|eslintcache|coverage)$|~$/;
/** Looking for more in git would keep the agent waiting. */
const LOOKED_UP_BYTES = 64 * 1024 * 1024;

export interface Loss {
  files: string[];
  /** Fewer paths that bring the same files back: a folder that went stands for all that was in it. */
  paths: string[];
}

export async function findLoss(
  checkpoints: Checkpoints,
  changes: Change[],
  isNamed: (path: string) => boolean,
): Promise<Loss | undefined> {
  const arrived = new Set(changes.flatMap(({ to }) => (to?.kind === 'file' ? to.content : [])));
  const hasMoved = (path: string): boolean =>
    changes.some(({ path: other, from, to }) => !from && to && nameOf(other) === nameOf(path));
  const gone = new Map<string, Entry>();
  const repositories: string[] = [];
  for (const { path, from, to } of changes) {
    if (gitFolderOf(path) === path && from?.kind === 'folder' && !to && !hasMoved(path) && !isNamed(path))
      repositories.push(path);
    if (gitFolderOf(path) !== undefined || from?.kind !== 'file' || from.size === 0 || THROWAWAY.test(path)) continue;
    const isGone = !to || to.kind === 'folder' || (to.kind === 'file' && to.size === 0);
    if (isGone && !arrived.has(from.content) && !isNamed(path)) gone.set(path, from);
  }
  const committed = await inGit(checkpoints, gone);
  const files = [...repositories, ...[...gone.keys()].filter((path) => !committed.has(path))];
  if (files.length === 0) return undefined;

  const removedFolders = new Set(
    changes.filter(({ from, to }) => from?.kind === 'folder' && to?.kind !== 'folder').map(({ path }) => path),
  );
  const paths = files.map((path) => foldersAbove(path).findLast((folder) => removedFolders.has(folder)) ?? path);
  return { files, paths: [...new Set(paths)] };
}

/** The files whose very bytes the repository around them still has. */
async function inGit({ repositories, store }: Checkpoints, files: Map<string, Entry>): Promise<Set<string>> {
  const found = new Set<string>();
  const pace = new Pace();
  let bytesLeft = LOOKED_UP_BYTES;
  for (const [repository, paths] of repositories.group([...files.keys()])) {
    if (repository === undefined) continue;
    const git = (args: string[], input?: string): Promise<string> =>
      repositories.run(repository, args, input).catch(() => '');
    const algorithm = (await git(['rev-parse', '--show-object-format'])).trim() === 'sha256' ? 'sha256' : 'sha1';
    const ids = new Map<string, string>();
    for (const path of paths) {
      const { size, content } = files.get(path) as Entry;
      if (size > bytesLeft) continue;
      bytesLeft -= size;
      const id = createHash(algorithm).update(`blob ${size}\0`);
      for (const chunk of store.contents.chunks(content)) id.update(chunk);
      ids.set(path, id.digest('hex'));
      if (pace.isDue) await pace.rest();
    }
    const answers = await git(['cat-file', '--batch-check=%(objectname)'], [...ids.values(), ''].join('\n'));
    const known = new Set(answers.split('\n'));
    for (const [path, id] of ids) if (known.has(id)) found.add(path);
  }
  return found;
}
