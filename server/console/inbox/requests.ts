import { queryKeys } from '@/common/query-keys';
import type { InboxItem } from '@/prisma/client/client';
import type { ApprovalRequest, ReportOf, RequestOutcome } from '../../protocol/reports';
import type { Batch } from '../keepers/batch';
import { parseEvent } from '../sessions/event-types';
import { storedRequestSchema } from './kinds';
import { addItem, raiseNotice } from './raise';
import { INBOX_RANKS, type InboxData } from './schemas';

export function requestOf(item: InboxItem): InboxData['approval'] {
  return storedRequestSchema.parse(item.data);
}

export async function storeRequest(
  batch: Batch,
  at: Date,
  { requestId, expiresAt, decidedBy, ...data }: ApprovalRequest,
): Promise<void> {
  const { call, hits, callId } = data;
  await addItem(batch, at, 'approval', requestId, data, { id: requestId, decidedBy, expiresAt: new Date(expiresAt) });
  batch.addEvent('approval_requested', at, { requestId, tool: call.tool, summary: call.summary, hits }, callId);
  batch.set({ heldCall: call.summary, step: null });
}

export async function storeRequestClosed(
  batch: Batch,
  at: Date,
  { requestId, outcome }: ReportOf<'request_closed'>,
): Promise<void> {
  const item = await batch.tx.inboxItem.findUnique({ where: { id: requestId, sessionId: batch.session.id } });
  if (!item) return;
  await closeRequest(batch, at, item, outcome);
  if (outcome === 'expired' || outcome === 'refused')
    await raiseNotice(batch, at, 'unanswered', '', { summary: requestOf(item).call.summary });
}

export async function storeAttended(batch: Batch, at: Date): Promise<void> {
  await batch.tx.inboxItem.updateMany({
    where: { sessionId: batch.session.id, kind: 'unanswered', closedAt: null },
    data: { status: 'acknowledged', closedAt: at },
  });
  batch.updates.push(queryKeys.inbox);
}

/** The keeper's word is final: if a request ran out just before an approval reached it, the call did not run. */
async function closeRequest(batch: Batch, at: Date, item: InboxItem, outcome: RequestOutcome): Promise<void> {
  const { call, hits, callId } = requestOf(item);
  const decided = item.status === outcome;
  if (!decided) {
    await batch.tx.inboxItem.update({
      where: { id: item.id },
      data: { status: outcome, closedAt: at, closedBy: null },
      select: { id: true },
    });
    batch.updates.push(queryKeys.inbox);
  }
  const who = decided ? { by: item.closedBy ?? undefined, note: item.note ?? undefined, remember: item.remember } : {};
  const ruleIds = hits.map((hit) => hit.ruleId);
  batch.addEvent(
    'approval_closed',
    at,
    { requestId: item.id, tool: call.tool, summary: call.summary, ruleIds, outcome, ...who },
    callId,
  );
  if (outcome === 'approved') batch.set({ step: call.summary });
  const waiting = await batch.tx.inboxItem.findFirst({
    where: { sessionId: batch.session.id, status: 'open', rank: INBOX_RANKS.approval, kind: 'approval' },
    orderBy: { updatedAt: 'desc' },
  });
  batch.set({ heldCall: waiting && requestOf(waiting).call.summary });
}

/** For a session that has ended: every request that its keeper never closed, even one approved at the last moment. */
export async function withdrawRequests(batch: Batch, at: Date): Promise<void> {
  const { tx, session } = batch;
  const sessionId = session.id;
  const closings = await tx.event.findMany({ where: { sessionId, type: 'approval_closed' } });
  const closed = new Set(
    closings.map(parseEvent).flatMap((event) => (event.type === 'approval_closed' ? event.requestId : [])),
  );
  const where = { sessionId, kind: 'approval', status: { in: ['open', 'approved', 'rejected'] } };
  for (const { id } of await tx.inboxItem.findMany({ where, select: { id: true } })) {
    if (closed.has(id)) continue;
    const item = await tx.inboxItem.findUniqueOrThrow({ where: { id } });
    await closeRequest(batch, at, item, item.status === 'rejected' ? 'rejected' : 'withdrawn');
  }
}
