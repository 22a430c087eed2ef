import { DEFAULT_PACKS, expandRules } from '@/guard/rules/expand';
import type { Snapshot } from '../../protocol/snapshot';
import type { Tx } from '../database/client';

export interface FreezeFor {
  personId: string;
  projectId: string | null;
  readOnlyDb: boolean;
}

export async function currentRevision(_tx: Tx): Promise<number> {
  return 0;
}

/** The effective policy for one person and project. */
export async function freezePolicy(tx: Tx, { readOnlyDb }: FreezeFor): Promise<Snapshot> {
  const rules = expandRules({ extends: [...DEFAULT_PACKS, ...(readOnlyDb ? ['read-only-db'] : [])], rules: [] });
  return {
    revision: await currentRevision(tx),
    approvalWaitSeconds: 3600,
    rules: rules.map(({ examples, ...rule }) => rule),
  };
}
