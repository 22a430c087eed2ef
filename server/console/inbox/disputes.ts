// A dispute is someone's report that a rule acted wrongly on one call. Its key is the rule's id and the call's.
import { queryKeys } from '@/common/query-keys';
import type { Tx } from '../database/client';
import { toJson } from '../database/json';
import type { Batch } from '../keepers/batch';
import { parseItem } from './kinds';
import { addItem, raiseNotice } from './raise';
import { INBOX_RANKS, type InboxData } from './schemas';

export const OPEN_DISPUTES = { status: 'open', rank: INBOX_RANKS.dispute, kind: 'dispute' };

export async function raiseDispute(batch: Batch, dispute: InboxData['dispute']): Promise<void> {
  const { tx, session } = batch;
  const { hit, callId } = dispute;
  await raiseNotice(batch, new Date(), 'dispute', `${hit.ruleId} ${callId}`, dispute);
  for (const row of await tx.inboxItem.findMany({
    where: { sessionId: session.id, kind: 'block', key: { startsWith: hit.ruleId } },
  })) {
    const block = parseItem(row);
    if (block.kind === 'block' && block.callId === callId)
      await tx.inboxItem.update({ where: { id: row.id }, data: { data: toJson({ ...block, reported: true }) } });
  }
}

export async function openDisputes(tx: Tx): Promise<{ id: string; ruleId: string }[]> {
  const rows = await tx.inboxItem.findMany({
    where: OPEN_DISPUTES,
    select: { id: true, key: true },
  });
  return rows.map(({ id, key }) => ({ id, ruleId: key.replace(/ .*/s, '') }));
}

/** Closes a dispute, and tells the session's person. */
export async function answerDispute(batch: Batch, id: string, answer: { by: string; passes: boolean }): Promise<void> {
  const row = await batch.tx.inboxItem.findUnique({ where: { id, status: 'open' } });
  if (!row) return;
  const at = new Date();
  await batch.tx.inboxItem.update({
    where: { id },
    data: {
      status: 'acknowledged',
      closedAt: at,
      closedBy: answer.by,
      note: answer.passes ? 'The call now passes.' : null,
    },
  });
  batch.updates.push(queryKeys.inbox, queryKeys.ruleHealth);
  const dispute = parseItem(row);
  if (dispute.kind !== 'dispute') return;
  const { hit, call, callId } = dispute;
  // It is for one person, so the team's webhook is not told.
  await addItem(batch, at, 'dispute_answered', row.key, { hit, call, callId, ...answer }, { announced: true });
}
