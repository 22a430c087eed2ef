import type { Decider } from '@/guard/types';
import type { Prisma, InboxItem as Row } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { type Actor, can, type Subject } from '../access/permissions';
import type { Context } from '../app';
import type { Tx } from '../database/client';
import { cursorAt, olderThan, toPage } from '../database/pages';
import type { Page } from '../http/schemas';
import type { InboxItem, InboxQuery } from './schemas';

export const WITH_SESSION = {
  session: {
    select: {
      name: true,
      agent: true,
      dryRun: true,
      endedAt: true,
      person: { select: { name: true } },
      project: { select: { name: true } },
    },
  },
} satisfies Prisma.InboxItemInclude;

export function subjectOf({ personId, decidedBy }: Row): Subject {
  return { personId, decidedBy: decidedBy as Decider | null };
}

/**
 * A member sees their own sessions' items, and the requests that any member may decide.
 * The filters do not overlap, and each has indexes, which their union cannot use.
 */
export function visibleTo(actor: Actor): Prisma.InboxItemWhereInput[] {
  if (can(actor, 'sessions.readAll')) return [{}];
  return [
    { personId: actor.id, kind: { not: 'dispute' } },
    { decidedBy: 'members', personId: { not: actor.id } },
  ];
}

export async function findItem(tx: Tx, actor: Actor, id: string): Promise<Row> {
  const item = await tx.inboxItem.findFirst({
    where: { id, OR: visibleTo(actor).map((filter) => ({ ...filter, id })) },
  });
  if (!item) throw new Refusal('not_found', 'There is no such item.');
  return item;
}

export async function listInbox(
  { app, actor }: Context,
  { view, sessionId, cursor, limit }: InboxQuery,
): Promise<Page<InboxItem>> {
  const isOpen = view === 'open';
  const inView = isOpen ? { status: 'open' } : { closedAt: { not: null }, ...olderThan('closedAt', cursor) };
  const page = {
    orderBy: isOpen ? [{ rank: 'asc' }, { updatedAt: 'desc' }, { id: 'desc' }] : [{ closedAt: 'desc' }, { id: 'desc' }],
    take: limit + 1,
  } satisfies Prisma.InboxItemFindManyArgs;
  const ids: string[] = [];
  for (const visible of visibleTo(actor)) {
    const where = { ...visible, ...inView, sessionId, AND: isOpen ? openAfter(cursor) : {} };
    ids.push(...(await app.db.inboxItem.findMany({ ...page, where, select: { id: true } })).map(({ id }) => id));
  }
  const rows = await app.db.inboxItem.findMany({ ...page, where: { id: { in: ids } }, include: WITH_SESSION });
  return toPage(rows, limit, toItem, ({ id, rank, updatedAt, closedAt }) =>
    isOpen ? `${rank}${cursorAt(updatedAt, id)}` : cursorAt(closedAt, id),
  );
}

/** The cursor of an open item starts with its rank, which is one digit. */
function openAfter(cursor: string | undefined): Prisma.InboxItemWhereInput {
  if (!cursor) return {};
  const rank = Number(cursor[0]) || 0;
  return { OR: [{ rank: { gt: rank } }, { rank, ...olderThan('updatedAt', cursor.slice(1)) }] };
}

export async function readItem({ app, actor }: Context, id: string): Promise<InboxItem> {
  await findItem(app.db, actor, id);
  return toItem(await app.db.inboxItem.findUniqueOrThrow({ where: { id }, include: WITH_SESSION }));
}

export async function countOpen({ app, actor }: Context): Promise<{ open: number; requests: number }> {
  const counts = { open: 0, requests: 0 };
  for (const visible of visibleTo(actor)) {
    const where = { ...visible, status: 'open' };
    counts.open += await app.db.inboxItem.count({ where });
    counts.requests += await app.db.inboxItem.count({ where: { ...where, rank: 0 } });
  }
  return counts;
}

export function toItem({
  data,
  session,
  rank,
  key,
  announced,
  ...row
}: Prisma.InboxItemGetPayload<{ include: typeof WITH_SESSION }>): InboxItem {
  return {
    ...(data as object),
    ...row,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
    expiresAt: row.expiresAt?.toISOString() ?? null,
    closedAt: row.closedAt?.toISOString() ?? null,
    session: { name: session.name, agent: session.agent, dryRun: session.dryRun, running: session.endedAt === null },
    personName: session.person.name,
    projectName: session.project?.name ?? null,
  } as InboxItem;
}
