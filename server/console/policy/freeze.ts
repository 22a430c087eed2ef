import type { Snapshot } from '../../protocol/snapshot';
import type { Tx } from '../database/client';
import { effectiveRules, type ScopeTarget } from './effective';
import { currentPolicy, currentRevision } from './revisions';

/** The effective policy for one person and project. */
export async function freezePolicy(tx: Tx, who: ScopeTarget): Promise<Snapshot> {
  const policy = await currentPolicy(tx);
  return {
    revision: await currentRevision(tx),
    approvalWaitSeconds: policy.approvals.waitSeconds,
    rules: effectiveRules(policy, who),
  };
}
