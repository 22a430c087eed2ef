import { type SpawnSyncOptionsWithStringEncoding, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { LIMITS } from './limits';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Runs a git query in a folder. Undefined means unknown: git failed, or time ran out. */
export type Git = (folder: string, args: string[]) => string | undefined;

/** All that the guard may know beyond the call itself. Paths are absolute. */
export interface World {
  workspace: string;
  home: string;
  env: Environment;
  /** Files and folders of the guard itself, such as the rules file. */
  protectedPaths: readonly string[];
  kindOf(file: string): 'file' | 'folder' | 'missing' | 'unknown';

  /** Follows symbolic links as far as the path exists. */
  realPath(file: string): string;

  /** A small file's text, or undefined if it is unknown. */
  readText(file: string): string | undefined;
  /** Git for one call: all its queries share one time limit. */
  git(): Git;
}

export type Run = (
  program: string,
  args: string[],
  options: SpawnSyncOptionsWithStringEncoding,
) => { status: number | null; stdout: string };

interface Place {
  workspace: string;
  home: string;
}

interface LocalOptions extends Place {
  env: Environment;
  protectedPaths?: readonly string[];
  /** How git is started. It has the shape of `spawnSync`, the default. */
  run?: Run;
}

/** The machine that this process runs on. It remembers nothing, so one serves any number of calls. */
export function localWorld({ workspace, home, env, protectedPaths = [], run = spawnSync }: LocalOptions): World {
  return {
    workspace: path.resolve(workspace),
    home: path.resolve(home),
    env,
    protectedPaths: protectedPaths.map((file) => path.resolve(workspace, file)),
    kindOf: (file) =>
      attempt(() => {
        const stats = statSync(file, { throwIfNoEntry: false });
        if (!stats) return 'missing';
        return stats.isDirectory() ? 'folder' : 'file';
      }) ?? 'unknown',
    realPath,

    readText: (file) =>
      attempt(() => {
        const stats = statSync(file);
        return stats.isFile() && stats.size <= LIMITS.fileBytes ? readFileSync(file, 'utf8') : undefined;
      }),
    git: () => cautiousGit(run, home, env),
  };
}

/** A machine that is never looked at: for rule examples, the editor's test box and backtests. */
export function imaginedWorld({ workspace, home }: Place): World {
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

function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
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

/** Settings through which a repository could make a query run a program. Its filters are added by name. */
const INERT_SETTINGS: [string, string][] = [
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', '/dev/null'],
  ['protocol.allow', 'never'],
];

function cautiousGit(run: Run, home: string, env: Environment): Git {
  let deadline: number | undefined;

  function query(folder: string, args: string[], settings: [string, string][]): string | undefined {
    deadline ??= performance.now() + LIMITS.gitMilliseconds;
    const timeout = Math.floor(deadline - performance.now());
    if (timeout <= 0 || !existsSync(folder)) return undefined;
    const gitEnv: Record<string, string | undefined> = {
      // Not the agent's PATH, where it could put a git of its own.
      PATH: '/usr/local/bin:/usr/bin:/bin',
      HOME: home,
      XDG_CONFIG_HOME: env.XDG_CONFIG_HOME,
      LC_ALL: 'C',
      GIT_OPTIONAL_LOCKS: '0',
      GIT_NO_LAZY_FETCH: '1',
      GIT_ALLOW_PROTOCOL: '',
      GIT_CONFIG_COUNT: String(settings.length),
    };
    for (const [index, [key, value]] of settings.entries()) {
      gitEnv[`GIT_CONFIG_KEY_${index}`] = key;
      gitEnv[`GIT_CONFIG_VALUE_${index}`] = value;
    }
    const result = attempt(() =>
      run('git', ['-C', folder, ...args], {
        env: gitEnv as NodeJS.ProcessEnv,
        timeout,
        killSignal: 'SIGKILL',
        encoding: 'utf8',
        maxBuffer: 8_000_000,
        stdio: ['ignore', 'pipe', 'ignore'],
      }),
    );
    return result?.status === 0 ? result.stdout : undefined;
  }

  return (folder, args) => {
    // Of the guard's queries only `status` opens working files, and so could start a filter.
    if (args[0] !== 'status') return query(folder, args, INERT_SETTINGS);
    const keys = query(folder, ['config', '--list', '--name-only', '-z'], INERT_SETTINGS)?.split('\0');
    const filters = keys?.filter((key) => key.startsWith('filter.')).map((key): [string, string] => [key, '']);
    return filters && query(folder, args, [...INERT_SETTINGS, ...filters]);
  };
}
