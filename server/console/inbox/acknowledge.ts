import type { Prisma } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { findItem, subjectOf, visibleTo } from './items';

export async function acknowledge(context: Context, id: string): Promise<void> {
  const item = await findItem(context.app.db, context.actor, id);
  authorize(context.actor, 'inbox.acknowledge', subjectOf(item));
  if (item.kind === 'approval') throw new Refusal('invalid', 'A request must be approved or rejected.');
  await close(context, { id });
}

/** Requests stay: each needs its own answer. */
export async function acknowledgeAll(context: Context): Promise<void> {
  authorize(context.actor, 'inbox.acknowledge', { personId: context.actor.id });
  for (const visible of visibleTo(context.actor)) await close(context, visible);
}

async function close({ app, actor }: Context, which: Prisma.InboxItemWhereInput): Promise<void> {
  const where = { ...which, status: 'open', kind: { not: 'approval' } };
  const unanswered = await app.db.inboxItem.findMany({
    where: { ...where, kind: 'unanswered' },
    select: { sessionId: true },
  });
  await app.db.inboxItem.updateMany({
    where,
    data: { status: 'acknowledged', closedAt: new Date(), closedBy: actor.name },
  });
  for (const { sessionId } of unanswered) app.keepers.get(sessionId)?.send({ type: 'person_returned' });
  app.changes.publish([['inbox']]);
}
