import { GIT_TIMEOUT_MS, type RunGit } from '@/guard/checkpoints/git';
import type { Shell } from '../shell';

export function gitThrough(shell: Shell): RunGit {
  return (cwd, args, input) => shell(['git', ...args], { cwd, input, encoding: 'latin1', timeoutMs: GIT_TIMEOUT_MS });
}
