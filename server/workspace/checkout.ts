import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Checkout } from '../protocol/launch';
import { lineIfAny, lineOf, OUR_IDENTITY, objectFormatOf } from './git';
import { explained, listBranches, TokenNeeded, UNATTENDED } from './remote';
import { type SessionRepo, unfinishedMarkOf } from './session-repo';
import type { Shell } from './shell';

const FETCH_MS = 60 * 60 * 1000;

export interface Base {
  baseCommit: string;
  baseBranch: string;
  branch: string;
}

/**
 * Makes the session's own checkout, on its own branch. A half-made one is marked, and is made again.
 * `bundle` is where the supervisor put a local project's commits. `shell` must see the person's real home.
 */
export async function checkOut(
  repo: SessionRepo,
  checkout: Checkout,
  bundle: string,
  shell: Shell = repo.shell,
): Promise<Base> {
  const { workspace } = repo;
  const { repository } = checkout.git;
  const git = (...args: string[]): Promise<string> => lineOf(shell(['git', '-C', workspace, ...args]));
  for (const folder of [repo.store, workspace]) mkdirSync(folder, { recursive: true });
  writeFileSync(unfinishedMarkOf(repo.store), '');
  rmSync(repo.setUpMark, { force: true });
  await shell(['find', workspace, '-mindepth', '1', '-delete']);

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
    await shell(['git', 'init', '-q', '-b', baseBranch, workspace]);
    await shell(['git', '-C', workspace, 'commit', '--allow-empty', '-qm', 'Start'], { env: OUR_IDENTITY });
    if (repository) await git('remote', 'add', 'origin', '--', repository);
  } else if (branches.includes(baseBranch)) {
    // Through a hard link, one session could change another's commits.
    const clone = [
      'clone',
      '-q',
      '--no-checkout',
      '--no-hardlinks',
      '--origin=origin',
      '--branch',
      baseBranch,
      '--',
      mirror,
      workspace,
    ];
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
  await shell(['git', '-C', workspace, 'checkout', '-qf', '--no-track', '-b', branch, start], {
    env: repository ? {} : { GIT_LFS_SKIP_SMUDGE: '1' },
    timeoutMs: FETCH_MS,
  });
  // The second alone would do, but needs git 2.37.
  await git('config', 'push.default', 'current');
  await git('config', 'push.autoSetupRemote', 'true');
  rmSync(unfinishedMarkOf(repo.store));
  return { baseCommit, baseBranch, branch };
}

/** The start of a command that has the mirror to itself. */
export function withMirror(mirror: string): string[] {
  return ['flock', `${mirror}.lock`];
}

/** Each account keeps one mirror of a project, so later sessions fetch only what is new. Returns its branches. */
async function refreshMirror(shell: Shell, mirror: string, source: string): Promise<string[]> {
  const branches = await listBranches(shell, source);
  if (!branches[0]) return [];
  const format = objectFormatOf(branches[0].commit);
  const git = [...withMirror(mirror), 'git', ...UNATTENDED, '-c', 'gc.autoDetach=false'];
  await shell(['mkdir', '-p', '--', mirror]);
  // Whoever has the mirror finds only the locks of a git that was killed, as by Stop.
  await shell([...withMirror(mirror), 'find', mirror, '-name', '*.lock', '-delete'], { timeoutMs: FETCH_MS });
  const current = await lineIfAny(shell(['git', '--git-dir', mirror, 'rev-parse', '--show-object-format']));
  if (current && current !== format) await shell([...withMirror(mirror), 'rm', '-rf', '--', mirror]);
  await shell([...git, 'init', '-q', '--bare', `--object-format=${format}`, mirror], { timeoutMs: FETCH_MS });
  const refs = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];
  await shell([...git, '-C', mirror, 'fetch', '-q', '--prune', '--', source, ...refs], { timeoutMs: FETCH_MS });
  return branches.map(({ name }) => name);
}
