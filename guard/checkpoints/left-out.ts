import { existsSync, readdirSync } from 'node:fs';
import picomatch from 'picomatch';
import { BUILD_FOLDERS, CHECKPOINT_LIMITS, type LeftOut } from '@/common/checkpoints';
import { attempt } from '../errors';
import type { Repositories } from './git';
import type { Pace } from './pace';
import { foldersAbove, fromText, gitFolderOf, isWithinAny, join, onDisk, statOf, toText } from './paths';

/** A cache and a virtual environment each say what they are, with one of these. */
const MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg'];
/** Well within what a command line takes. */
const PATHS_PER_COMMAND = 500;

interface Size {
  files: number;
  bytes: number;
}

/** A folder that is left out unless git tracks something in it. */
export interface Candidate extends LeftOut {
  onlyIfIgnored?: boolean;
}

/** Decides which folders a checkpoint leaves out. */
export class LeftOutFolders {
  readonly #isListed: (path: string) => boolean;
  readonly #isBuildOutput: (path: string) => boolean;
  readonly #sizes = new Map<string, Size>();

  constructor(
    private readonly root: string,
    private readonly repositories: Repositories,
    patterns: readonly string[],
  ) {
    this.#isListed = matcherOf(patterns.filter((pattern) => !BUILD_FOLDERS.includes(pattern)));
    this.#isBuildOutput = matcherOf(patterns.filter((pattern) => BUILD_FOLDERS.includes(pattern)));
  }

  /** For a folder that is not held yet. One that is held stays so. */
  async candidate(path: string, pace: Pace): Promise<Candidate | undefined> {
    if (gitFolderOf(path) !== undefined) return undefined;
    const rebuildable = this.#rebuildable(path);
    if (rebuildable) return rebuildable;
    return this.oversized(path, pace);
  }

  async oversized(path: string, pace: Pace): Promise<Candidate | undefined> {
    const size = this.#sizes.get(path) ?? (await this.#measure(path, pace));
    return isHuge(size) ? { path, reason: 'large_folder' } : undefined;
  }

  /** Sizes are good for one save. */
  forgetSizes(): void {
    this.#sizes.clear();
  }

  /** The paths of those candidates that are really left out. */
  async confirm(candidates: Candidate[]): Promise<Set<string>> {
    const confirmed = new Set<string>();
    const needsIgnoring = new Set(candidates.filter((each) => each.onlyIfIgnored).map(({ path }) => path));
    for (const [repository, all] of this.repositories.group(candidates.map(({ path }) => path))) {
      for (let at = 0; at < all.length; at += PATHS_PER_COMMAND) {
        const paths = all.slice(at, at + PATHS_PER_COMMAND);
        const [untracked, ignored] = await Promise.all([
          this.#untracked(repository, paths),
          this.#ignored(
            repository,
            paths.filter((path) => needsIgnoring.has(path)),
          ),
        ]);
        for (const path of untracked) if (!needsIgnoring.has(path) || ignored.includes(path)) confirmed.add(path);
      }
    }
    return confirmed;
  }

  #rebuildable(path: string): Candidate | undefined {
    // A folder above is held only for the sake of its tracked files.
    const folders = [path, ...foldersAbove(path)].filter(Boolean);
    if (folders.some(this.#isListed) || MARKERS.some((name) => existsSync(onDisk(this.root, join(path, name)))))
      return { path, reason: 'rebuildable' };
    return folders.some(this.#isBuildOutput) ? { path, reason: 'rebuildable', onlyIfIgnored: true } : undefined;
  }

  /** A huge folder counts for nothing in the one above, so that its small neighbours are held. */
  async #measure(folder: string, pace: Pace): Promise<Size> {
    const size = { files: 0, bytes: 0 };
    for (const name of attempt(() => readdirSync(onDisk(this.root, folder), 'latin1')) ?? []) {
      const path = join(folder, name);
      const stats = attempt(() => statOf(this.root, path));
      let part = { files: 1, bytes: stats && stats.size <= CHECKPOINT_LIMITS.fileBytes ? stats.size : 0 };
      if (stats?.isDirectory() && name !== '.git' && !this.#rebuildable(path)) part = await this.#measure(path, pace);
      if (isHuge(part)) continue;
      size.files += part.files;
      size.bytes += part.bytes;
      if (isHuge(size)) break;
      if (pace.isDue) await pace.rest();
    }
    this.#sizes.set(folder, size);
    return size;
  }

  /** Where git fails, nothing is known to be untracked, so everything is held. */
  async #untracked(repository: string | undefined, paths: string[]): Promise<string[]> {
    if (repository === undefined) return paths;
    const list = ['--literal-pathspecs', 'ls-files', '-z', '--others', '--directory', '--'];
    const names = paths.map((path) => toText(below(repository, path)));
    const output = await this.repositories.run(repository, [...list, ...names]).catch(() => '');
    const folders = new Set(output.split('\0').flatMap((name) => (name.endsWith('/') ? name.slice(0, -1) : [])));
    return paths.filter((path) => isWithinAny(below(repository, path), folders));
  }

  async #ignored(repository: string | undefined, paths: string[]): Promise<string[]> {
    if (repository === undefined || paths.length === 0) return [];
    const input = paths.map((path) => `./${below(repository, path)}\0`).join('');
    // It fails when none is ignored.
    const output = await this.repositories.run(repository, ['check-ignore', '-z', '--stdin'], input).catch(() => '');
    return output.split('\0').map((name) => join(repository, name.slice('./'.length)));
  }
}

/** A name stands for any folder of that name. A pattern with a slash starts at the top of the checkout. */
function matcherOf(patterns: string[]): (path: string) => boolean {
  const globs = patterns
    .map((pattern) => fromText(pattern).replace(/\/+$/, ''))
    .map((pattern) => (pattern.includes('/') ? pattern.replace(/^\.?\//, '') : `**/${pattern}`));
  const matches = picomatch(globs, { dot: true, nonegate: true });
  return (path) => matches(path);
}

function isHuge({ files, bytes }: Size): boolean {
  return files > CHECKPOINT_LIMITS.folderFiles || bytes > CHECKPOINT_LIMITS.folderBytes;
}

function below(repository: string, path: string): string {
  return repository ? path.slice(repository.length + 1) : path;
}
