import { CHECKOUT_LIMITS } from '@/common/limits';
import type { AccountJobResult } from '../../protocol/account-jobs';
import { describeDiff } from '../diff';
import { lineOf, resolve } from '../git';
import type { Work } from '../work';
import { readManifest } from './manifest';
import { CheckpointStore } from './store';

/** What a checkpoint holds beyond its commit: the uncommitted work, then each stash. */
export async function showCommit(work: Work, checkpoint: string): Promise<AccountJobResult<'showCheckpoint'>> {
  const store = new CheckpointStore(work.repo);
  const { git } = store;
  const { head, stashes } = await readManifest(store, checkpoint);
  const empty = await lineOf(git(['mktree']));
  // The saved bytes keep line ends that git may have converted in the commit.
  const uncommitted = await describeDiff(git, ['--ignore-cr-at-eol', head ?? empty, checkpoint], work);
  const parts = [{ title: 'Uncommitted work', ...uncommitted }];
  for (const { commit, subject } of stashes.slice(0, CHECKOUT_LIMITS.stashes)) {
    const tracked = await describeDiff(git, [`${commit}^`, commit], work);
    const untracked = await describeDiff(git, [empty, (await resolve(git, `${commit}^3`)) ?? empty], work);
    parts.push({
      title: `Stash: ${work.mask(subject).slice(0, 200)}`,
      files: [...tracked.files, ...untracked.files].slice(0, CHECKOUT_LIMITS.files),
      fileCount: tracked.fileCount + untracked.fileCount,
    });
  }
  return { parts: parts.filter(({ fileCount }) => fileCount > 0), git: false, leftOut: [] };
}
