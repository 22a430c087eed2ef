import path from 'node:path';
import { GIT_TIMEOUT_MS, type RunGit } from '@/guard/checkpoints/git';
import type { SessionRepo } from '../session-repo';

/** Checkpoints know the checkout by its stored path, which git in the sandbox cannot reach. */
export function gitThrough({ shell, workspace, storedWorkspace }: SessionRepo): RunGit {
  return (folder, args, input) => {
    const cwd = path.join(workspace, path.relative(storedWorkspace, folder));
    return shell(['git', ...args], { cwd, input, encoding: 'latin1', timeoutMs: GIT_TIMEOUT_MS });
  };
}
