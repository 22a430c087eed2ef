import { spawnSync } from 'node:child_process';
import { openSync } from 'node:fs';
import type { Run } from '@/guard/git';
import { run } from '../run';
import type { Shell } from '../workspace/shell';

/**
 * How the keeper runs programs as the account. They may run code from the repository, so /dev/null takes the place
 * of the pty's master side, which they would otherwise inherit and could type into.
 */
export function childRunners(ptyDescriptor: number, env: Record<string, string>): { shell: Shell; runSync: Run } {
  const extraStdio = [...Array<'ignore'>(ptyDescriptor - 3).fill('ignore'), openSync('/dev/null', 'r')];
  return {
    shell: (command, options) => run(command, { ...options, env: { ...env, ...options?.env }, extraStdio }),
    runSync: (program, args, options) =>
      spawnSync(program, args, { ...options, stdio: ['ignore', 'pipe', 'ignore', ...extraStdio] }),
  };
}
