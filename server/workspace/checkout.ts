import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { Checkout } from '../protocol/launch';
import { lineIfAny, lineOf, OUR_IDENTITY, objectFormatOf } from './git';
import { explained, listBranches, TokenNeeded, UNATTENDED } from './remote';
import type { SessionRepo } from './session-repo';
import type { Shell } from './shell';

const FETCH_MS = 60 * 60 * 1000;

export interface Base {
  baseCommit: string;
  baseBranch: string;
  branch: string;
}

/**
 * Makes the session's own checkout, on its own branch. A half-made one never takes the workspace's name.
 * `bundle` is where the supervisor put a local project's commits.
 */
export async function checkOut(repo: SessionRepo, checkout: Checkout, bundle: string): Promise<Base> {
  const { shell, draft } = repo;
  const { repository } = checkout.git;
  const git = (...args: string[]): Promise<string> => lineOf(shell(['git', '-C', draft, ...args]));
  for (const stale of [draft, repo.setUpMark]) await rm(stale, { recursive: true, force: true });

  const source = checkout.source === 'local' ? bundle : repository;
  const mirror = repo.mirror(checkout.projectId);
  const branches = source
    ? await refreshMirror(shell, mirror, source).catch((cause: unknown) => {
        const error = explained(cause, checkout.git, 'read');
        if (error instanceof TokenNeeded) error.message += ' Store one in Settings → Account, then resume.';
        throw error;
      })
    : [];
  const baseBranch = checkout.baseBranch ?? branches[0] ?? 'main';
  if (branches.length === 0) {
    await shell(['git', 'init', '-q', '-b', baseBranch, draft]);
    await shell(['git', '-C', draft, 'commit', '--allow-empty', '-qm', 'Start'], { env: OUR_IDENTITY });
    if (repository) await git('remote', 'add', 'origin', '--', repository);
  } else if (branches.includes(baseBranch)) {
    const clone = ['clone', '-q', '--no-checkout', '--origin=origin', '--branch', baseBranch, '--', mirror, draft];
    await shell([...withMirror(mirror), 'git', ...clone], { timeoutMs: FETCH_MS });
    await (repository ? git('remote', 'set-url', 'origin', '--', repository) : git('remote', 'remove', 'origin'));
  } else {
    throw new Error(`The repository has no branch named ${baseBranch}.`);
  }

  // Git cannot have both `agent` and `agent/…`, here or on the server.
  const isTaken = [baseBranch, ...branches].includes(path.dirname(checkout.branch));
  const branch = isTaken ? checkout.branch.replace('/', '-') : checkout.branch;
  // A session whose checkout was lost carries on from what it had pushed.
  const start = repository && branches.includes(branch) ? `origin/${branch}` : 'HEAD';
  const baseCommit = await git('merge-base', 'HEAD', start);
  // Only now, since Git LFS fetches large files from `origin`. A bundle has none.
  await shell(['git', '-C', draft, 'checkout', '-qf', '--no-track', '-b', branch, start], {
    env: repository ? {} : { GIT_LFS_SKIP_SMUDGE: '1' },
    timeoutMs: FETCH_MS,
  });
  // The second alone would do, but needs git 2.37.
  await git('config', 'push.default', 'current');
  await git('config', 'push.autoSetupRemote', 'true');
  renameSync(draft, repo.workspace);
  return { baseCommit, baseBranch, branch };
}

/** The start of a command that has the mirror to itself. */
export function withMirror(mirror: string): string[] {
  mkdirSync(path.dirname(mirror), { recursive: true });
  return ['flock', `${mirror}.lock`];
}

/** Each account keeps one mirror of a project, so later sessions fetch only what is new. Returns its branches. */
async function refreshMirror(shell: Shell, mirror: string, source: string): Promise<string[]> {
  const branches = await listBranches(shell, source);
  if (!branches[0]) return [];
  const format = objectFormatOf(branches[0].commit);
  const git = [...withMirror(mirror), 'git', ...UNATTENDED, '-c', 'gc.autoDetach=false'];
  // Whoever has the mirror finds only the locks of a git that was killed, as by Stop.
  if (existsSync(mirror))
    await shell([...withMirror(mirror), 'find', mirror, '-name', '*.lock', '-delete'], { timeoutMs: FETCH_MS });
  const current = await lineIfAny(shell(['git', '--git-dir', mirror, 'rev-parse', '--show-object-format']));
  if (current && current !== format) await shell([...withMirror(mirror), 'rm', '-rf', '--', mirror]);
  await shell([...git, 'init', '-q', '--bare', `--object-format=${format}`, mirror], { timeoutMs: FETCH_MS });
  const refs = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];
  await shell([...git, '-C', mirror, 'fetch', '-q', '--prune', '--', source, ...refs], { timeoutMs: FETCH_MS });
  return branches.map(({ name }) => name);
}
