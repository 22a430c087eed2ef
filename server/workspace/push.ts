import { existsSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '@/guard/errors';
import type { AccountJobInput } from '../protocol/account-jobs';
import type { GitAccess } from '../protocol/launch';
import { lineOf, withScratchIndex, withVariables } from './git';
import { refuseLeakingCommits } from './leaks';
import { explained, UNATTENDED } from './remote';
import { declaredSubmodules, gitlinksIn, whyUnfetchable } from './submodules';
import { stageWork, type Work } from './work';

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
  const tree = await treeOfWork(work, head);
  const isClean = tree === (await lineOf(git(['rev-parse', `${head}^{tree}`])));
  if (isClean && head === work.baseCommit)
    throw new Error('There is nothing to push: nothing has changed in this repository itself.');
  const tip = isClean
    ? head
    : await lineOf(git(['commit-tree', '-p', head, tree], { input: `${work.mask(message)}\n` }));
  await refuseLeakingCommits(work, tip);
  await refuseUnfetchableCommits(work, tip, String(access.repository));
  if (!isClean) {
    await git(['update-ref', '-m', 'commit: from Agent Guard', 'HEAD', tip, head]);
    await git(['reset', '-q']);
  }

  await push(work, access, tip, branch);
  await git(['update-ref', `refs/remotes/origin/${branch}`, tip]);
  return tip;
}

/** The tree that committing everything would give. The checkout's own index is left alone. */
function treeOfWork(work: Work, head: string): Promise<string> {
  const { repo } = work;
  return withScratchIndex(repo.state, repo.index, async (index) => {
    const git = withVariables(repo.git, { GIT_INDEX_FILE: index });
    await stageWork(work, git, head);
    return lineOf(git(['write-tree']));
  });
}

async function refuseUnfetchableCommits(work: Work, tip: string, repository: string): Promise<void> {
  const { git } = work.repo;
  const unpushed = [tip, '--not', work.baseCommit, '--remotes=origin'];
  const links = await gitlinksIn(git, 'log', '-c', ...unpushed);
  if (links.length === 0) return;
  const edits = (await git(['rev-list', '--reverse', ...unpushed, '--', '.gitmodules'])).split('\n').filter(Boolean);
  const why = await whyUnfetchable(
    work,
    links,
    await declaredSubmodules(git, [work.baseCommit, ...edits, tip], repository),
  );
  if (why) throw new Error(`Nothing was pushed: ${why}`);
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
