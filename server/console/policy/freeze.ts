import type { Snapshot } from '../../protocol/snapshot';
import type { Tx } from '../database/client';
import { effectiveRules } from './effective';
import { currentPolicy, currentRevision } from './revisions';

export { currentRevision };

export interface FreezeFor {
  personId: string;
  projectId: string | null;
  readOnlyDb: boolean;
}

/** The effective policy for one person and project. */
export async function freezePolicy(tx: Tx, who: FreezeFor): Promise<Snapshot> {
  const policy = await currentPolicy(tx);
  return {
    revision: await currentRevision(tx),
    approvalWaitSeconds: policy.approvals.waitSeconds,
    rules: effectiveRules(policy, who),
  };
}
