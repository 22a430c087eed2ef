import { queryKeys } from '@/common/query-keys';
import type { Prisma } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { inBatches, ROWS_AT_ONCE } from '../database/batches';
import { findItem, subjectOf, visibleTo } from './items';

export async function acknowledge(context: Context, id: string): Promise<void> {
  const item = await findItem(context.app.db, context.actor, id);
  authorize(context.actor, 'inbox.acknowledge', subjectOf(item));
  if (item.kind === 'approval') throw new Refusal('invalid', 'A request must be approved or rejected.');
  await close(context, { id, status: 'open' });
}

/** Requests stay: each needs its own answer. */
export async function acknowledgeAll(context: Context): Promise<void> {
  authorize(context.actor, 'inbox.acknowledge', { personId: context.actor.id });
  // What comes up meanwhile has not been seen.
  const seen = { status: 'open', kind: { not: 'approval' }, updatedAt: { lte: new Date() } };
  for (const visible of visibleTo(context.actor)) await inBatches(() => close(context, { AND: [visible, seen] }));
}

async function close({ app, actor }: Context, where: Prisma.InboxItemWhereInput): Promise<{ count: number }> {
  const items = await app.db.$transaction(async (tx) => {
    const select = { id: true, kind: true, sessionId: true };
    const found = await tx.inboxItem.findMany({ where, orderBy: { rank: 'asc' }, take: ROWS_AT_ONCE, select });
    await tx.inboxItem.updateMany({
      where: { id: { in: found.map(({ id }) => id) } },
      data: { status: 'acknowledged', closedAt: new Date(), closedBy: actor.name },
    });
    return found;
  });
  for (const { kind, sessionId } of items) {
    if (kind === 'unanswered') app.keepers.get(sessionId)?.send({ type: 'person_returned' });
  }
  app.live.publish([queryKeys.inbox]);
  return { count: items.length };
}
