import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { attempt } from './errors';
import { readBoundedFile } from './files';
import { cautiousGit, type Git, type Run } from './git';
import { LIMITS } from './limits';

export type Environment = Readonly<Record<string, string | undefined>>;

/** All that the guard may know beyond the call itself. Paths are absolute. */
export interface World {
  workspace: string;
  home: string;
  env: Environment;
  /** Files and folders of the guard itself, such as the rules file. */
  protectedPaths: readonly string[];
  /** The session has a /tmp of its own and a copy of the home folder, so nobody else's files are in either. */
  isSandboxed?: boolean;
  kindOf(file: string): 'file' | 'folder' | 'missing' | 'unknown';
  /** Follows symbolic links as far as the path exists. */
  realPath(file: string): string;
  /** A small file's text, or undefined if it is unknown. */
  readText(file: string): string | undefined;
  /** Git for one call: all its queries share one time limit. */
  git(): Git;
}

interface WorldPaths {
  workspace: string;
  home: string;
}

interface LocalOptions extends WorldPaths {
  env: Environment;
  protectedPaths?: readonly string[];
  isSandboxed?: boolean;
  /** How git is started. It has the shape of `spawnSync`, the default. */
  run?: Run;
}

/** The machine that this process runs on. It remembers nothing, so one serves any number of calls. */
export function localWorld({
  workspace,
  home,
  env,
  protectedPaths = [],
  isSandboxed,
  run = spawnSync,
}: LocalOptions): World {
  return {
    workspace: path.resolve(workspace),
    home: path.resolve(home),
    env,
    isSandboxed,
    protectedPaths: protectedPaths.map((file) => path.resolve(workspace, file)),
    kindOf: (file) =>
      attempt(() => {
        const stats = statSync(file, { throwIfNoEntry: false });
        if (!stats) return 'missing';
        return stats.isDirectory() ? 'folder' : 'file';
      }) ?? 'unknown',
    realPath,
    readText: (file) => attempt(() => readBoundedFile(file, LIMITS.fileBytes)),
    git: () => cautiousGit(run, home, env.XDG_CONFIG_HOME),
  };
}

/** A machine that is never looked at: for rule examples, the editor's test box and backtests. */
export function imaginedWorld({ workspace, home }: WorldPaths): World {
  return {
    workspace,
    home,
    env: {},
    protectedPaths: [],
    kindOf: () => 'unknown',
    realPath: (file) => file,
    readText: () => undefined,
    git: () => () => undefined,
  };
}

const PATH_MAX = 4096;

function realPath(file: string): string {
  if (file.length > PATH_MAX || file[0] !== '/') return file;
  let existing = file;
  // Asking first is far cheaper than the exception for a missing path.
  while (existing.length > 1 && !existsSync(existing)) {
    existing = path.dirname(existing);
  }
  return path.join(attempt(() => realpathSync.native(existing)) ?? existing, file.slice(existing.length));
}
