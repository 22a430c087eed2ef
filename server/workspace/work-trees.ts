// Reads a checkout and the repositories inside it. Whatever git writes meanwhile goes to a temporary folder.
import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, lstatSync, readdirSync, type Stats, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { fieldsOf, GITLINK, type Git, gitFor, lineIfAny, lineOf, resolve, withSettings, withVariables } from './git';
import type { Shell } from './shell';
import type { Work } from './work';

export interface WorkTree {
  /** Its path in the checkout with a final slash, or nothing for the checkout itself. */
  prefix: string;
  folder: string;
  /** Where its objects and refs are. Linked worktrees share one. */
  commonDir: string;
  /** With a copy of the index. */
  git: Git;
  /** Its commit when the session started, if it was there. */
  startCommit?: string;
  /** Without ignored files and nested repositories. */
  untracked: string[];
}

/** The checkout first, then its submodules and nested repositories at every depth, unless they are ignored. */
export async function openWorkTrees({ repo, baseCommit }: Work, temp: string): Promise<WorkTree[]> {
  const trees: WorkTree[] = [];
  const visit = async (prefix: string, startCommit?: string): Promise<void> => {
    const folder = path.join(repo.workspace, prefix);
    const { git, commonDir } = await openRepository(repo.shell, folder, temp);
    const [others, entries, start] = await Promise.all([
      fieldsOf(git(['ls-files', '-z', '--others', '--exclude-standard'])),
      fieldsOf(git(['ls-files', '-z', '--stage'])),
      startCommit && resolve(git, `${startCommit}^{commit}`),
      git(['update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh']),
    ]);
    const untracked = others.filter((file) => !file.endsWith('/'));
    trees.push({ prefix, folder, commonDir, git, startCommit: start, untracked });

    const submodules = entries.filter((entry) => entry.startsWith(GITLINK)).map((entry) => entry.replace(/^.*?\t/, ''));
    const nested = others.filter((file) => file.endsWith('/')).map((file) => file.slice(0, -1));
    for (const inner of new Set([...submodules, ...nested])) {
      if (holdsFiles(path.join(folder, inner)))
        await visit(`${prefix}${inner}/`, start && (await resolve(git, `${start}:${inner}`)));
    }
  };
  await visit('', baseCommit);
  return trees;
}

/** Undefined for a file that has gone, or whose name is not UTF-8. */
export function statOf(folder: string, file: string): Stats | undefined {
  try {
    return lstatSync(path.join(folder, file), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

async function openRepository(shell: Shell, folder: string, temp: string): Promise<{ git: Git; commonDir: string }> {
  const scratch = path.join(temp, randomUUID());
  const own = gitFor(shell, path.join(folder, '.git'), folder);
  const found = await lineIfAny(own(['rev-parse', '--absolute-git-dir', '--git-common-dir']));
  // Git overlooks the files in a submodule's folder that has no repository. To an empty one, they are untracked.
  if (!found) await shell(['git', 'init', '-q', '--bare', scratch]);
  const [gitDir = scratch, commonDir = scratch] = found?.split('\n') ?? [];
  const index = `${scratch}.index`;
  copyIndex(path.join(gitDir, 'index'), index);
  // Git LFS stores a copy of each file that git compares.
  const git = withSettings(gitFor(shell, gitDir, folder), [`lfs.storage=${temp}/lfs`]);
  return { git: withVariables(git, { GIT_INDEX_FILE: index }), commonDir: path.resolve(folder, commonDir) };
}

/** Git tells by an index's own time which files may have changed within the second in which it was written. */
export function copyIndex(original: string, copy: string): void {
  if (!existsSync(original)) return;
  const seconds = Math.floor(statSync(original).mtimeMs / 1000);
  copyFileSync(original, copy);
  utimesSync(copy, seconds, seconds);
}

function holdsFiles(folder: string): boolean {
  return statOf(folder, '')?.isDirectory() === true && readdirSync(folder).length > 0;
}

export function emptyTree(git: Git): Promise<string> {
  return lineOf(git(['hash-object', '-t', 'tree', '--stdin']));
}

export interface Difference {
  path: string;
  /** Git's letter. */
  status: string;
  mode: string;
  oldId?: string;
  /** Absent for a deleted file, and where git would have to read the file to know it. */
  newId?: string;
}

/** The files that differ from a commit, by the index alone: none is opened. */
export async function differencesFrom({ git, untracked }: WorkTree, commit: string): Promise<Difference[]> {
  const fields = await fieldsOf(git(['diff-index', '-z', '--no-renames', '--ignore-submodules=dirty', commit, '--']));
  const found = new Map<string, Difference>();
  for (let at = 0; at < fields.length; at += 2) {
    const [, mode = '', ...rest] = String(fields[at]).split(' ');
    const [oldId, newId, status = ''] = rest.map((word) => (/^0+$/.test(word) ? undefined : word));
    const file = String(fields[at + 1]);
    found.set(file, { path: file, status, mode, oldId, newId });
  }
  for (const file of untracked) {
    const oldId = found.get(file)?.oldId;
    found.set(file, { path: file, status: oldId ? 'M' : 'A', mode: '100644', oldId });
  }
  return [...found.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}
