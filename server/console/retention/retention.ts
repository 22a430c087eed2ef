import { inBatches, ROWS_AT_ONCE } from '../database/batches';
import type { Db } from '../database/client';
import { rollUp } from '../rule-health/roll-up';

/** The audit chain and the rule statistics are never touched. */
export async function expire(db: Db, before: Date): Promise<void> {
  await rollUp(db);
  // Events are numbered as they arrive, so the old ones come first and need no index on their time.
  await inBatches(async () => {
    const oldest = await db.event.findMany({ orderBy: { id: 'asc' }, take: ROWS_AT_ONCE, select: { id: true } });
    const { eventId: counted } = await db.rollUp.findFirstOrThrow();
    return db.event.deleteMany({
      where: { id: { lte: Math.min(oldest.at(-1)?.id ?? 0, counted) }, at: { lt: before } },
    });
  });
  await inBatches(async () => {
    const closed = await db.inboxItem.findMany({
      where: { closedAt: { lt: before } },
      orderBy: { closedAt: 'asc' },
      take: ROWS_AT_ONCE,
      select: { id: true },
    });
    return db.inboxItem.deleteMany({ where: { id: { in: closed.map(({ id }) => id) } } });
  });
  await inBatches(async () => {
    const old = await db.sessionHost.findMany({
      where: { lastAt: { lt: before } },
      take: ROWS_AT_ONCE,
      select: { id: true },
    });
    return db.sessionHost.deleteMany({ where: { id: { in: old.map(({ id }) => id) } } });
  });
  await expireDeletedSessions(db, before);
  await expireImports(db, before);
  await db.signIn.deleteMany({ where: { expiresAt: { lt: new Date() } } });
}

/** One at a time, and only once its events have gone, since all that belongs to a session goes in its statement. */
function expireDeletedSessions(db: Db, before: Date): Promise<void> {
  return inBatches(async () => {
    const where = { deletedAt: { lt: before }, events: { none: {} } };
    const session = await db.session.findFirst({ where, orderBy: { deletedAt: 'asc' }, select: { id: true } });
    return session ? db.session.deleteMany({ where: session }) : { count: 0 };
  });
}

export function expireImports(db: Db, before: Date): Promise<void> {
  return inBatches(async () => {
    const oldest = await db.importedCall.findMany({ orderBy: { id: 'asc' }, take: ROWS_AT_ONCE, select: { id: true } });
    return db.importedCall.deleteMany({ where: { id: { lte: oldest.at(-1)?.id ?? 0 }, importedAt: { lt: before } } });
  });
}
