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
  await expireImports(db, before);
  await db.signIn.deleteMany({ where: { expiresAt: { lt: new Date() } } });
}

/** Leaves few enough to go with the session. In one transaction, a long one's would hold up every request and keeper. */
export async function trimEventsOf(db: Db, sessionId: string): Promise<void> {
  await rollUp(db);
  await inBatches(async () => {
    const last = await db.event.findFirst({
      where: { sessionId },
      orderBy: { id: 'asc' },
      skip: ROWS_AT_ONCE,
      select: { id: true },
    });
    return db.event.deleteMany({ where: { sessionId, id: { lt: last?.id ?? 0 } } });
  });
}

export function expireImports(db: Db, before: Date): Promise<void> {
  return inBatches(async () => {
    const oldest = await db.importedCall.findMany({ orderBy: { id: 'asc' }, take: ROWS_AT_ONCE, select: { id: true } });
    return db.importedCall.deleteMany({ where: { id: { lte: oldest.at(-1)?.id ?? 0 }, importedAt: { lt: before } } });
  });
}
