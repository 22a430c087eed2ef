// A dispute is someone's report that a rule acted wrongly on one call. Its key is the rule's id and the call's.
import type { Prisma } from '@/prisma/client/client';
import type { Tx } from '../database/client';
import type { Batch } from '../keepers/batch';
import { raiseNotice } from './raise';
import { INBOX_RANKS, type InboxData } from './schemas';

export async function raiseDispute(batch: Batch, dispute: InboxData['dispute']): Promise<void> {
  const { tx, session } = batch;
  const { hit, callId } = dispute;
  await raiseNotice(batch, new Date(), 'dispute', `${hit.ruleId} ${callId}`, dispute);
  for (const { id, data } of await tx.inboxItem.findMany({
    where: { sessionId: session.id, kind: 'block', key: hit.ruleId },
  })) {
    const block = data as Prisma.JsonObject;
    if (block.callId === callId)
      await tx.inboxItem.update({ where: { id }, data: { data: { ...block, reported: true } } });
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
