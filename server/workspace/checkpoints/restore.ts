import { Checkpoints } from '@/guard/checkpoints/checkpoints';
import { describeRestored, undoCommand } from '@/guard/checkpoints/messages';
import { type Restored, restore, restoreWith } from '@/guard/checkpoints/restore';
import type { AccountJobInput } from '../../protocol/account-jobs';
import { isGitCheckpoint } from '../git-checkpoints/store';
import type { SessionRepo } from '../session-repo';
import { callsLockOf, leaveNotice } from './coordination';
import { gitThrough } from './git';

/** Long enough for an ordinary call to end. */
const CALL_WAIT_MS = 3000;

/** Restores for a person: between the agent's calls, and with word left for the agent. */
export async function restoreForPerson(repo: SessionRepo, input: AccountJobInput<'restore'>): Promise<Restored> {
  const { by, until, leaveOut } = input;
  const calls = callsLockOf(repo.store);
  // Only the keeper removes old checkpoints, as it reports which.
  const options = {
    root: repo.storedWorkspace,
    folder: repo.store,
    git: gitThrough(repo),
    leaveOut,
    quotaMb: Infinity,
  };
  const checkpoints = new Checkpoints({ ...options, watch: false });
  try {
    if (!(await calls.take(CALL_WAIT_MS)))
      throw new Error('Nothing was restored, because a call is running. Wait for it, or interrupt it in the terminal.');
    const restored = isGitCheckpoint(input.checkpoint)
      ? await restoreFromGit(repo, checkpoints, input)
      : await restore(checkpoints, input);
    if (restored.fileCount > 0 || restored.git) {
      const act = until ? 'undid one of your earlier calls' : 'restored an earlier state of the checkout';
      const advice = `Read files again before you rely on them, and do not redo that work unless asked. \`${undoCommand(restored.previous)}\` would take this back.`;
      leaveNotice(repo.store, `${by} ${act}. ${describeRestored(restored)} ${advice}`);
    }
    return restored;
  } finally {
    await Promise.all([checkpoints.close(), calls.close()]);
  }
}

async function restoreFromGit(
  repo: SessionRepo,
  checkpoints: Checkpoints,
  { checkpoint, paths }: AccountJobInput<'restore'>,
): Promise<Restored> {
  const { restoreCommit } = await import('../git-checkpoints/restore');
  return restoreWith(checkpoints, () => restoreCommit(repo, checkpoint, paths));
}
