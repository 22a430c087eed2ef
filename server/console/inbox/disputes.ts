// A dispute is someone's report that a rule acted wrongly on one call. Its key is the rule's id and the call's.
import type { Tx } from '../database/client';
import { toJson } from '../database/json';
import type { Batch } from '../keepers/batch';
import { parseItem } from './kinds';
import { raiseNotice } from './raise';
import { INBOX_RANKS, type InboxData } from './schemas';

export async function raiseDispute(batch: Batch, dispute: InboxData['dispute']): Promise<void> {
  const { tx, session } = batch;
  const { hit, callId } = dispute;
  await raiseNotice(batch, new Date(), 'dispute', `${hit.ruleId} ${callId}`, dispute);
  for (const row of await tx.inboxItem.findMany({
    where: { sessionId: session.id, kind: 'block', key: hit.ruleId },
  })) {
    const block = parseItem(row);
    if (block.kind === 'block' && block.callId === callId)
      await tx.inboxItem.update({ where: { id: row.id }, data: { data: toJson({ ...block, reported: true }) } });
  }
}

export async function openDisputes(tx: Tx): Promise<{ id: string; ruleId: string }[]> {
  const rows = await tx.inboxItem.findMany({
    where: { status: 'open', rank: INBOX_RANKS.dispute, kind: 'dispute' },
    select: { id: true, key: true },
  });
  return rows.map(({ id, key }) => ({ id, ruleId: key.replace(/ .*/s, '') }));
}

/** A change to a rule answers what was said of it as it stood. */
export async function closeDisputes(tx: Tx, by: string, hasChanged: (ruleId: string) => boolean): Promise<void> {
  const answered = (await openDisputes(tx)).filter(({ ruleId }) => hasChanged(ruleId));
  await tx.inboxItem.updateMany({
    where: { id: { in: answered.map(({ id }) => id) } },
    data: { status: 'acknowledged', closedAt: new Date(), closedBy: by, note: 'The rule was changed.' },
  });
}
