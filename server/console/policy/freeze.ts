import type { Snapshot } from '../../protocol/snapshot';
import type { Tx } from '../database/client';
import { effectiveRules, type Whose } from './effective';
import { currentPolicy, currentRevision } from './revisions';

/** The effective policy for one person and project. */
export async function freezePolicy(tx: Tx, who: Whose): Promise<Snapshot> {
  const policy = await currentPolicy(tx);
  return {
    revision: await currentRevision(tx),
    approvalWaitSeconds: policy.approvals.waitSeconds,
    rules: effectiveRules(policy, who),
  };
}
