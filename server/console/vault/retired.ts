// A secret that was replaced or removed may still work, and may still lie in a checkout. So it stays masked.
import type { StoredValue } from '@/prisma/client/client';
import type { App } from '../app';
import type { Tx } from '../database/client';
import { type OpenValue, openValue, sessionsOf } from './values';

/** For each person or project. An older one is kept only for a session that may have been given it. */
const ALWAYS_KEPT = 50;

export async function retire(tx: Tx, { ownerId, kind, name, sealed }: StoredValue): Promise<void> {
  const previous = await tx.retiredSecret.findFirst({ where: { ownerId, kind, name }, orderBy: { id: 'desc' } });
  const storedAfter = previous?.retiredAt ?? new Date(0);
  await tx.retiredSecret.create({ data: { ownerId, kind, name, sealed, storedAfter } });
  const older = await tx.retiredSecret.findMany({
    where: { ownerId },
    orderBy: { id: 'desc' },
    skip: ALWAYS_KEPT,
    omit: { sealed: true },
  });
  if (older.length === 0) return;
  const sessions = await tx.session.findMany({
    where: sessionsOf(ownerId),
    select: { createdAt: true, startedAt: true },
  });
  const unused = older.filter(
    ({ storedAfter, retiredAt }) =>
      !sessions.some(({ createdAt, startedAt }) => createdAt <= retiredAt && startedAt >= storedAfter),
  );
  await tx.retiredSecret.deleteMany({ where: { id: { in: unused.map(({ id }) => id) } } });
}

export async function openRetired(app: App, ownerId: string | null): Promise<OpenValue[]> {
  const rows = ownerId ? await app.db.retiredSecret.findMany({ where: { ownerId } }) : [];
  return rows.flatMap((row) => openValue(app, { ...row, secret: true }) ?? []);
}
