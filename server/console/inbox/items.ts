import path from 'node:path';
import * as z from 'zod';
import { DECIDERS } from '@/common/actions';
import { MAX_COUNTED_ITEMS } from '@/common/limits';
import { type Actor, can, type Subject } from '@/common/permissions';
import type { Prisma, InboxItem as Row } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import type { App, Context } from '../app';
import type { Tx } from '../database/client';
import { cursorAt, olderThan, strayCursor, toPage } from '../database/pages';
import type { Page } from '../http/schemas';
import { parseItem } from './kinds';
import { INBOX_RANKS, type InboxItem, type InboxQuery, statusSchema } from './schemas';

const deciderSchema = z.enum(DECIDERS).nullable();

export const WITH_SESSION = {
  session: {
    select: {
      name: true,
      agent: true,
      dryRun: true,
      account: true,
      endedAt: true,
      projectId: true,
      removedProjectName: true,
      person: { select: { name: true } },
      project: { select: { name: true } },
    },
  },
} satisfies Prisma.InboxItemInclude;

export function subjectOf({ personId, decidedBy }: Row): Subject {
  return { personId, decidedBy: deciderSchema.parse(decidedBy) };
}

/**
 * A member sees their own sessions' items, and the requests that any member may decide.
 * An owner sees all but the answers to other people's disputes.
 * The filters do not overlap, and each has indexes, which their union cannot use.
 */
export function visibleTo(actor: Actor): Prisma.InboxItemWhereInput[] {
  if (can(actor, 'sessions.readAll')) return [{ NOT: { kind: 'dispute_answered', personId: { not: actor.id } } }];
  return [
    { personId: actor.id, kind: { not: 'dispute' } },
    { decidedBy: 'members', personId: { not: actor.id } },
  ];
}

/** Repeats `among` in each branch, so that the database starts from those few rows. */
function visibleAmong(actor: Actor, among: { id: string } | { sessionId: string }): Prisma.InboxItemWhereInput {
  return { ...among, OR: visibleTo(actor).map((filter) => ({ ...filter, ...among })) };
}

export async function findItem(tx: Tx, actor: Actor, id: string): Promise<Row> {
  const item = await tx.inboxItem.findFirst({ where: visibleAmong(actor, { id }) });
  if (!item) throw new Refusal('not_found', 'There is no such item.');
  return item;
}

export async function listInbox(
  { app, actor }: Context,
  { view, sessionId, cursor, limit }: InboxQuery,
): Promise<Page<InboxItem>> {
  const isOpen = view === 'open';
  const page = {
    orderBy: isOpen ? [{ rank: 'asc' }, { updatedAt: 'desc' }, { id: 'desc' }] : [{ closedAt: 'desc' }, { id: 'desc' }],
    take: limit + 1,
  } satisfies Prisma.InboxItemFindManyArgs;
  const ids: string[] = [];
  for (const visible of sessionId ? [visibleAmong(actor, { sessionId })] : visibleTo(actor)) {
    for (const stretch of isOpen
      ? openAfter(cursor)
      : [{ closedAt: { not: null }, ...olderThan('closedAt', cursor) }]) {
      const where = { AND: [visible, stretch] };
      ids.push(...(await app.db.inboxItem.findMany({ ...page, where, select: { id: true } })).map(({ id }) => id));
    }
  }
  const rows = await app.db.inboxItem.findMany({ ...page, where: { id: { in: ids } }, include: WITH_SESSION });
  return toPage(
    rows,
    limit,
    (row) => toItem(app, row),
    ({ id, rank, updatedAt, closedAt }) => (isOpen ? `${rank}${cursorAt(updatedAt, id)}` : cursorAt(closedAt, id)),
  );
}

/** The cursor of an open item starts with its rank, which is one digit. An index can seek to each filter, not to their union. */
function openAfter(cursor: string | undefined): Prisma.InboxItemWhereInput[] {
  const status = 'open';
  if (!cursor) return [{ status }];
  if (!/^\d./.test(cursor)) throw strayCursor();
  const rank = Number(cursor[0]);
  return [
    { status, rank, ...olderThan('updatedAt', cursor.slice(1)) },
    { status, rank: { gt: rank } },
  ];
}

export async function readItem({ app, actor }: Context, id: string): Promise<InboxItem> {
  await findItem(app.db, actor, id);
  return toItem(app, await app.db.inboxItem.findUniqueOrThrow({ where: { id }, include: WITH_SESSION }));
}

export async function countOpen({ app, actor }: Context): Promise<{ open: number; requests: number }> {
  const counts = { open: 0, requests: 0 };
  for (const visible of visibleTo(actor)) {
    const where = { ...visible, status: 'open' };
    counts.open += await app.db.inboxItem.count({ where, orderBy: { rank: 'asc' }, take: MAX_COUNTED_ITEMS });
    counts.requests += await app.db.inboxItem.count({ where: { ...where, rank: INBOX_RANKS.approval } });
  }
  return { ...counts, open: Math.min(counts.open, MAX_COUNTED_ITEMS) };
}

export function toItem(
  { layout }: App,
  { kind, data, session, rank, key, announced, ...row }: Prisma.InboxItemGetPayload<{ include: typeof WITH_SESSION }>,
): InboxItem {
  return {
    ...parseItem({ kind, data }),
    ...row,
    status: statusSchema.parse(row.status),
    decidedBy: deciderSchema.parse(row.decidedBy),
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
    expiresAt: row.expiresAt?.toISOString() ?? null,
    closedAt: row.closedAt?.toISOString() ?? null,
    session: {
      name: session.name,
      agent: session.agent,
      dryRun: session.dryRun,
      running: session.endedAt === null,
      home: session.account && path.join(layout.homes, session.account),
    },
    personName: session.person.name,
    projectId: session.projectId,
    projectName: session.project?.name ?? session.removedProjectName,
  };
}
