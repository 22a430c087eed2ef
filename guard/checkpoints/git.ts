import { execFile } from 'node:child_process';
import { attempt } from '../errors';
import { foldersAbove, join, statOf, toText } from './paths';

/** Runs git in a folder. Its input and output are bytes, as Latin-1 text. */
export type RunGit = (folder: string, args: string[], input: string) => Promise<string>;

/** The agent writes a repository's settings, and this one would have git run a program of its choosing. */
const SETTINGS = ['-c', 'core.fsmonitor=false'];
export const GIT_TIMEOUT_MS = 10_000;

export function localGit(env: Readonly<Record<string, string | undefined>>): RunGit {
  const { PATH, HOME, XDG_CONFIG_HOME } = env;
  const options = { env: { PATH, HOME, XDG_CONFIG_HOME } as unknown as NodeJS.ProcessEnv, timeout: GIT_TIMEOUT_MS };
  return (cwd, args, input) =>
    new Promise((resolve, reject) => {
      const child = execFile(
        'git',
        args,
        { ...options, cwd, encoding: 'latin1', maxBuffer: 2 ** 26 },
        (error, output) => (error ? reject(error) : resolve(output)),
      );
      child.stdin?.on('error', () => child.stdin?.destroy()).end(input, 'latin1');
    });
}

/** Asks the repositories of a checkout, nested ones too, about their own paths. */
export class Repositories {
  constructor(
    private readonly root: string,
    private readonly runGit: RunGit,
  ) {}

  /** Sorts paths by the innermost repository around each. Those in none are under `undefined`. */
  group(paths: string[]): Map<string | undefined, string[]> {
    const groups = new Map<string | undefined, string[]>();
    for (const path of paths) {
      const repository = foldersAbove(path).find((folder) => attempt(() => statOf(this.root, join(folder, '.git'))));
      if (!groups.has(repository)) groups.set(repository, []);
      groups.get(repository)?.push(path);
    }
    return groups;
  }

  run(repository: string, args: string[], input = ''): Promise<string> {
    return this.runGit(`${this.root}/${toText(repository)}`, [...SETTINGS, ...args], input);
  }
}
