import type { Decider } from '@/guard/types';
import type { Prisma, InboxItem as Row } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { type Actor, can, type Subject } from '../access/permissions';
import type { Context } from '../app';
import type { Tx } from '../database/client';
import { toPage } from '../database/pages';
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

/** The `request.read` permission, as a filter. */
export function visibleTo(actor: Actor): Prisma.InboxItemWhereInput {
  return can(actor, 'sessions.readAll')
    ? {}
    : { OR: [{ personId: actor.id, kind: { not: 'dispute' } }, { decidedBy: 'members' }] };
}

export async function findItem(tx: Tx, actor: Actor, id: string): Promise<Row> {
  const item = await tx.inboxItem.findUnique({ where: { id } });
  if (!item || !can(actor, 'request.read', subjectOf(item))) throw new Refusal('not_found', 'There is no such item.');
  return item;
}

export async function listInbox(
  { app, actor }: Context,
  { view, sessionId, cursor, limit }: InboxQuery,
): Promise<Page<InboxItem>> {
  const rows = await app.db.inboxItem.findMany({
    where: { ...visibleTo(actor), sessionId, ...(view === 'open' ? { status: 'open' } : { closedAt: { not: null } }) },
    orderBy:
      view === 'open'
        ? [{ rank: 'asc' }, { updatedAt: 'desc' }, { id: 'desc' }]
        : [{ closedAt: 'desc' }, { id: 'desc' }],
    ...(cursor && { cursor: { id: cursor }, skip: 1 }),
    take: limit + 1,
    include: WITH_SESSION,
  });
  return toPage(rows, limit, toItem, (row) => row.id);
}

export async function readItem({ app, actor }: Context, id: string): Promise<InboxItem> {
  await findItem(app.db, actor, id);
  return toItem(await app.db.inboxItem.findUniqueOrThrow({ where: { id }, include: WITH_SESSION }));
}

export async function countOpen({ app, actor }: Context): Promise<{ open: number; requests: number }> {
  const where = { ...visibleTo(actor), status: 'open' };
  return {
    open: await app.db.inboxItem.count({ where }),
    requests: await app.db.inboxItem.count({ where: { ...where, rank: 0 } }),
  };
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
