import { MAX_COUNTED_ITEMS } from '@/common/limits';
import { type Actor, can } from '@/common/permissions';
import { queryKeys } from '@/common/query-keys';
import type { Prisma } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { inBatches, ROWS_AT_ONCE } from '../database/batches';
import { cursorAt, olderThan } from '../database/pages';
import { Batch } from '../keepers/batch';
import { answerDispute } from './disputes';
import { findItem, subjectOf } from './items';
import { type AcknowledgeAllInput, INBOX_RANKS, type NoticeCounts } from './schemas';

type Filter = Prisma.InboxItemWhereInput;
type Group = 'own' | 'others' | 'reports';

/** Requests are left out: each needs its own answer. */
const NOTICE_RANKS = [...new Set(Object.values(INBOX_RANKS))].filter((rank) => rank !== INBOX_RANKS.approval);

export async function acknowledge(context: Context, id: string): Promise<void> {
  const item = await findItem(context.app.db, context.actor, id);
  authorize(context.actor, 'inbox.acknowledge', subjectOf(item));
  if (item.kind === 'approval') throw new Refusal('invalid', 'A request must be approved or rejected.');
  if (item.kind === 'budget') throw new Refusal('invalid', 'Raise the budget, or stop the session.');
  await closeBatch(context, { id, status: 'open' });
}

/** The groups of items that this person sees. */
function groupsOf(actor: Actor): [Group, Filter][] {
  const own: [Group, Filter] = ['own', { personId: actor.id, kind: { not: 'dispute' } }];
  if (!can(actor, 'sessions.readAll')) return [own];
  return [
    own,
    ['others', { personId: { not: actor.id }, kind: { notIn: ['dispute', 'dispute_answered'] } }],
    ['reports', { kind: 'dispute' }],
  ];
}

export async function countNotices({ app, actor }: Context): Promise<NoticeCounts> {
  const counts = { own: 0, others: 0, reports: 0, at: new Date().toISOString() };
  for (const [group, filter] of groupsOf(actor)) {
    const where = { ...filter, status: 'open', rank: { in: NOTICE_RANKS } };
    counts[group] = await app.db.inboxItem.count({ where, orderBy: { rank: 'asc' }, take: MAX_COUNTED_ITEMS });
  }
  return counts;
}

export async function acknowledgeAll(context: Context, { before, ...chosen }: AcknowledgeAllInput): Promise<void> {
  authorize(context.actor, 'inbox.acknowledge', { personId: context.actor.id });
  // What comes up meanwhile has not been seen.
  const updatedAt = { lte: new Date(before ?? Date.now()) };
  for (const [group, filter] of groupsOf(context.actor)) {
    if (group !== 'own' && !chosen[group]) continue;
    for (const rank of NOTICE_RANKS) await closeEvery(context, { ...filter, status: 'open', rank, updatedAt });
  }
}

/** Each batch goes on where the last one ended, so the items that stay open are passed over only once. */
async function closeEvery(context: Context, filter: Filter): Promise<void> {
  let cursor: string | undefined;
  await inBatches(async () => {
    const closed = await closeBatch(context, { ...filter, ...olderThan('updatedAt', cursor) });
    const last = closed.at(-1);
    cursor = last && cursorAt(last.updatedAt, last.id);
    return { count: closed.length };
  });
}

async function closeBatch({ app, actor }: Context, where: Filter): Promise<{ id: string; updatedAt: Date }[]> {
  const items = await app.db.$transaction(async (tx) => {
    const found = await tx.inboxItem.findMany({
      where,
      orderBy: [{ updatedAt: 'desc' }, { id: 'desc' }],
      take: ROWS_AT_ONCE,
      select: { id: true, kind: true, sessionId: true, updatedAt: true },
    });
    for (const { id, sessionId } of found.filter(({ kind }) => kind === 'dispute')) {
      const session = await tx.session.findUniqueOrThrow({ where: { id: sessionId } });
      await answerDispute(new Batch(tx, session), id, { by: actor.name, passes: false });
    }
    await tx.inboxItem.updateMany({
      where: { id: { in: found.map(({ id }) => id) } },
      data: { status: 'acknowledged', closedAt: new Date(), closedBy: actor.name },
    });
    return found;
  });
  for (const { kind, sessionId } of items) {
    if (kind === 'unanswered') app.keepers.get(sessionId)?.send({ type: 'person_returned' });
  }
  if (items.length > 0) app.live.publish([queryKeys.inbox, queryKeys.ruleHealth]);
  return items;
}
