import { queryKeys } from '@/common/query-keys';
import type { Webhook } from '@/prisma/client/client';
import type { App } from '../../app';
import { inBatches, ROWS_AT_ONCE } from '../../database/batches';
import type { Db } from '../../database/client';
import { unseal } from '../../vault/seal';
import { toItem, WITH_SESSION } from '../items';
import { formatFor } from './formats';
import { announcement, type Message } from './message';

export const SEALED_AS = ['webhook'];
/** Slack takes one message a second, so what arrives within that goes together. */
export const PACE_MS = 1000;
const MAX_RETRY_MS = 5 * 60 * 1000;
const ITEMS_PER_MESSAGE = 10;

/** The items are their own queue: each is announced for as long as it is open, whatever restarts in between. */
export async function announce(app: App): Promise<void> {
  const webhook = await app.db.webhook.findFirst();
  if (!webhook || Date.now() < retryTime(webhook)) return;
  const ids = await nextWaiting(app.db);
  if (ids.length === 0) return;
  const named = await app.db.inboxItem.findMany({
    where: { id: { in: ids.slice(0, ITEMS_PER_MESSAGE) } },
    orderBy: { rank: 'asc' },
    include: WITH_SESSION,
  });
  const items = named.map((row) => toItem(app, row));
  const error = await send(app, webhook, announcement(items, ids.length, app.settings.url));
  if (!error) await markAnnounced(app.db, ids);
}

export function skipWaiting(db: Db): Promise<void> {
  return inBatches(async () => markAnnounced(db, await nextWaiting(db)));
}

async function nextWaiting(db: Db): Promise<string[]> {
  const waiting = await db.inboxItem.findMany({
    where: { status: 'open', announced: false },
    orderBy: [{ rank: 'asc' }, { createdAt: 'asc' }],
    select: { id: true },
    take: ROWS_AT_ONCE,
  });
  return waiting.map(({ id }) => id);
}

function markAnnounced(db: Db, ids: string[]): Promise<{ count: number }> {
  return db.inboxItem.updateMany({ where: { id: { in: ids } }, data: { announced: true } });
}

function retryTime({ failures, triedAt, retryAt }: Webhook): number {
  if (failures === 0 || !triedAt) return 0;
  return Math.max(triedAt.getTime() + Math.min(PACE_MS * 2 ** failures, MAX_RETRY_MS), retryAt?.getTime() ?? 0);
}

/** Records how it went, and returns why it failed. */
export async function send(app: App, { id, sealedUrl }: Webhook, message: Message): Promise<string | null> {
  // Most installs have no webhook, and need not load an HTTP client.
  const { post } = await import('./post');
  const url = unseal(app.secret, SEALED_AS, sealedUrl);
  const { error, retryAt = null } = await post(url, message(formatFor(url)));
  await app.db.webhook.updateMany({
    where: { id },
    data: { error, retryAt, triedAt: new Date(), failures: error ? { increment: 1 } : 0 },
  });
  app.live.publish([queryKeys.webhook, queryKeys.status]);
  return error;
}
