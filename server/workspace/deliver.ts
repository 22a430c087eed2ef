import { existsSync } from 'node:fs';
import path from 'node:path';
import { CHECKOUT_LIMITS } from '@/common/limits';
import { messageOf } from '@/guard/errors';
import type { AccountJobInput } from '../protocol/account-jobs';
import type { GitAccess } from '../protocol/launch';
import { lineOf } from './git';
import { refuseLeakingCommits, refuseLeakingPatch } from './leaks';
import { explained, UNATTENDED } from './remote';
import { treeOfWork, type Work } from './work';

const UNFINISHED = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
};
const PUSH_MS = 5 * 60 * 1000;

/** Commits what is uncommitted and pushes to the session's branch, never by force. Returns the commit. */
export async function commitAndPush(
  work: Work,
  access: GitAccess,
  { branch, message }: AccountJobInput<'push'>,
): Promise<string> {
  const { git, gitDir } = work.repo;
  const unfinished =
    Object.entries(UNFINISHED).find(([mark]) => existsSync(path.join(gitDir, mark)))?.[1] ??
    ((await git(['ls-files', '--unmerged'])) && 'conflict');
  if (unfinished) throw new Error(`The checkout is in the middle of a ${unfinished}. Have the agent finish it first.`);

  const head = await lineOf(git(['rev-parse', '--verify', 'HEAD']));
  const { tree } = await treeOfWork(work, head);
  const isClean = tree === (await lineOf(git(['rev-parse', `${head}^{tree}`])));
  if (isClean && head === work.baseCommit) throw new Error('There is nothing to push: nothing has changed.');
  const tip = isClean
    ? head
    : await lineOf(git(['commit-tree', '-p', head, tree], { input: `${work.mask(message)}\n` }));
  await refuseLeakingCommits(work, tip);
  if (!isClean) {
    await git(['update-ref', '-m', 'commit: from Agent Guard', 'HEAD', tip, head]);
    await git(['reset', '-q']);
  }

  await push(work, access, tip, branch);
  await git(['update-ref', `refs/remotes/origin/${branch}`, tip]);
  return tip;
}

/** To the project's own address, whatever `origin` has become. */
async function push({ repo: { git, gitDir } }: Work, access: GitAccess, tip: string, branch: string): Promise<void> {
  const address = String(access.repository);
  const target = ['--', address, `${tip}:refs/heads/${branch}`];
  try {
    // Git LFS would do this in a hook, and hooks are not run.
    if (existsSync(path.join(gitDir, 'lfs/objects'))) await git(['lfs', 'push', address, tip], { timeoutMs: PUSH_MS });
    await git([...UNATTENDED, 'push', '-q', '--no-follow-tags', '--recurse-submodules=no', ...target], {
      timeoutMs: PUSH_MS,
    });
  } catch (error) {
    if (!/\((fetch first|non-fast-forward)\)/.test(messageOf(error))) throw explained(error, access, 'push to');
    throw new Error(
      `The server's ${branch} has commits that this checkout lacks. Have the agent merge them, then push again.`,
    );
  }
}

/** All the work since the start, for `git apply`. In base64. */
export async function makePatch(work: Work): Promise<string> {
  const { tree } = await treeOfWork(work, work.baseCommit);
  const args = ['diff-tree', '-p', '-M', '--binary', work.baseCommit, tree];
  const patch = Buffer.from(await work.repo.git(args, { encoding: 'latin1' }), 'latin1');
  if (patch.length === 0) throw new Error('There is no patch: nothing has changed.');
  if (patch.length > CHECKOUT_LIMITS.patchMb * 1e6)
    throw new Error(
      `The patch would be over ${CHECKOUT_LIMITS.patchMb} MB. Have the agent ignore or remove large files.`,
    );
  await refuseLeakingPatch(work, patch.toString());
  return patch.toString('base64');
}
