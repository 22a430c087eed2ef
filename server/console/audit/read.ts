import { setImmediate } from 'node:timers/promises';
import { CHAIN_START, verifyChain } from '@/guard/audit/chain';
import type { AuditEntry, Prisma } from '@/prisma/client/client';
import { authorize, whileOwner } from '../access/authorize';
import type { Context } from '../app';
import type { Db } from '../database/client';
import { toPage } from '../database/pages';
import { holdsText } from '../database/search';
import type { Page } from '../http/schemas';
import type { AuditFilter, AuditHead, AuditQuery, AuditView, Verification } from './schemas';

/** No index helps a search, so one request looks at this many entries, and `next` says where to go on. */
const SEARCHED_AT_ONCE = 10_000;
/** Few enough that other requests do not notice. */
const READ_AT_ONCE = 250;

export async function listAudit({ app, actor }: Context, query: AuditQuery): Promise<Page<AuditView>> {
  authorize(actor, 'insights.read');
  const before = Math.min(query.cursor ?? Number.POSITIVE_INFINITY, (await headOf(app.db)).entries + 1);
  const floor = Math.max(before - SEARCHED_AT_ONCE, 0);
  const rows = await app.db.auditEntry.findMany({
    where: { ...whereOf(query), id: { lt: before, gte: floor } },
    orderBy: { id: 'desc' },
    take: query.limit + 1,
  });
  const { items, next } = toPage(rows, query.limit, toView, ({ id }) => id);
  return { items: items.filter((entry) => holds(entry, query.q)), next: next ?? (floor > 1 ? String(floor) : null) };
}

export function readHead({ app, actor }: Context): Promise<AuditHead> {
  authorize(actor, 'insights.read');
  return headOf(app.db);
}

export async function verifyAudit({ app, actor }: Context, signal: AbortSignal): Promise<Verification> {
  authorize(actor, 'insights.read');
  let latest: AuditView | undefined;
  async function* linked(): AsyncGenerator<object> {
    for await (const entries of oldestFirst(app.db, {})) {
      if (signal.aborted) return;
      for (latest of entries) yield asLinked(latest);
    }
  }
  const report = await verifyChain(linked());
  return report.intact ? report : { intact: false, entry: latest as AuditView, reason: report.reason };
}

/** JSON lines. Unfiltered, they are a chain that `agent-guard audit verify` can check. */
export function exportAudit(context: Context, filter: AuditFilter): AsyncIterable<Buffer> {
  const { app, actor } = context;
  authorize(actor, 'insights.read');
  return (async function* () {
    for await (const entries of whileOwner(context, oldestFirst(app.db, filter))) {
      yield Buffer.from(entries.map((entry) => `${JSON.stringify(asLinked(entry))}\n`).join(''));
    }
  })();
}

async function* oldestFirst(db: Db, filter: AuditFilter): AsyncGenerator<AuditView[]> {
  const { entries: last } = await headOf(db);
  for (let after = 0; after < last; ) {
    const until = Math.min(after + SEARCHED_AT_ONCE, last);
    const rows = await db.auditEntry.findMany({
      where: { ...whereOf(filter), id: { gt: after, lte: until } },
      orderBy: { id: 'asc' },
      take: READ_AT_ONCE,
    });
    yield rows.map(toView).filter((entry) => holds(entry, filter.q));
    after = rows[READ_AT_ONCE - 1]?.id ?? until;
    await setImmediate();
  }
}

async function headOf(db: Db): Promise<AuditHead> {
  const last = await db.auditEntry.findFirst({ orderBy: { id: 'desc' }, select: { id: true, hash: true } });
  return { entries: last?.id ?? 0, head: last?.hash ?? CHAIN_START };
}

function whereOf({ q, action, actorId, sessionId, from, to }: AuditFilter): Prisma.AuditEntryWhereInput {
  const text = { contains: q };
  return {
    ...(q && { OR: [{ summary: text }, { actorName: text }, { details: text }, { hash: q }] }),
    ...(action && { action: action.endsWith('.') ? { startsWith: action } : action }),
    ...(actorId && { actorId }),
    ...(sessionId && { sessionId }),
    at: { gte: from, lt: to },
  };
}

function holds({ summary, actorName, details, hash }: AuditView, text?: string): boolean {
  return holdsText([summary, actorName, details, hash], text);
}

function toView(row: AuditEntry): AuditView {
  return { ...row, at: row.at.toJSON() };
}

/** The row's number is not part of what was hashed. */
function asLinked({ id, ...entry }: AuditView): object {
  return entry;
}
