import * as z from 'zod';
import { DEFAULT_NETWORK, networkSchema } from '@/guard/network/list';
import { DEFAULT_PACKS } from '@/guard/rules/expand';
import { ruleSchema } from '@/guard/rules/schemas';
import type { PolicyRevision } from '@/prisma/client/client';
import type { Tx } from '../database/client';
import { jsonText } from '../database/json';
import { approvalsSchema, type Part, type Policy, type RevisionView } from './schemas';

/** Old revisions are read with these too, so a stricter demand on new saves belongs in validate.ts. */
const CONTENT: { [P in Part]: z.ZodType<Policy[P], string> } = {
  guardrails: jsonText(z.object({ extends: z.array(z.string()), rules: z.array(ruleSchema) })),
  approvals: jsonText(approvalsSchema),
  network: jsonText(networkSchema),
};

export const AS_INSTALLED: Policy = {
  guardrails: { extends: DEFAULT_PACKS, rules: [] },
  approvals: { installs: { enabled: true, decidedBy: 'person', scope: {} }, tools: [], waitSeconds: 3600 },
  network: DEFAULT_NETWORK,
};

export async function currentRevision(tx: Tx): Promise<number> {
  const last = await tx.policyRevision.findFirst({ orderBy: { revision: 'desc' }, select: { revision: true } });
  return last?.revision ?? 0;
}

/** One part as it stood at a revision, by default the newest. */
export async function partAt<P extends Part>(
  tx: Tx,
  part: P,
  revision?: number,
): Promise<{ content: Policy[P]; saved: RevisionView | null }> {
  const row = await tx.policyRevision.findFirst({
    where: { part, revision: { lte: revision } },
    orderBy: { revision: 'desc' },
  });
  if (!row) return { content: AS_INSTALLED[part], saved: null };
  const codec: z.ZodType<Policy[P], string> = CONTENT[part];
  return { content: codec.decode(row.content), saved: toRevisionView(row) };
}

export async function policyAt(tx: Tx, revision: number | undefined): Promise<Policy> {
  return {
    guardrails: (await partAt(tx, 'guardrails', revision)).content,
    approvals: (await partAt(tx, 'approvals', revision)).content,
    network: (await partAt(tx, 'network', revision)).content,
  };
}

export function currentPolicy(tx: Tx): Promise<Policy> {
  return policyAt(tx, undefined);
}

export function toRevisionView(row: Omit<PolicyRevision, 'content'>): RevisionView {
  const { revision, part, summary, authorName, savedAt } = row;
  return { revision, part, summary, author: authorName, savedAt: savedAt.toISOString() };
}
