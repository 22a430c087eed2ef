import type { SpawnSyncOptionsWithStringEncoding } from 'node:child_process';
import { existsSync } from 'node:fs';
import { attempt } from './errors';
import { LIMITS } from './limits';

/** Runs a git query in a folder. Undefined means unknown: git failed, or time ran out. */
export type Git = (folder: string, args: string[]) => string | undefined;

export type Run = (
  program: string,
  args: string[],
  options: SpawnSyncOptionsWithStringEncoding,
) => { status: number | null; stdout: string };

/** Settings through which a repository could make a query run a program. Its filters are added by name. */
const INERT_SETTINGS: [string, string][] = [
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', '/dev/null'],
  ['protocol.allow', 'never'],
];

/** A query that ends this long after its limit was not slow: this process was frozen, and asks again. */
const FROZEN_MS = 200;

/** Git that changes nothing and starts no program of the repository. All its queries share one time limit. */
export function cautiousGit(run: Run, home: string, configHome: string | undefined): Git {
  let timeLeft: number = LIMITS.gitMilliseconds;
  let wasFrozen = false;

  function query(folder: string, args: string[], settings: [string, string][]): string | undefined {
    const timeout = Math.floor(timeLeft);
    if (timeout <= 0 || !existsSync(folder)) return undefined;
    const gitEnv: Record<string, string | undefined> = {
      // Not the agent's PATH, where it could put a git of its own.
      PATH: '/usr/local/bin:/usr/bin:/bin',
      HOME: home,
      XDG_CONFIG_HOME: configHome,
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
    const begun = performance.now();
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
    const took = performance.now() - begun;
    if (took > timeout + FROZEN_MS && !wasFrozen) {
      wasFrozen = true;
      return query(folder, args, settings);
    }
    timeLeft -= took;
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
