import { queryKeys } from '@/common/query-keys';
import type { Prisma } from '@/prisma/client/client';
import { toJson } from '../database/json';
import type { Batch } from '../keepers/batch';
import { INBOX_RANKS, type InboxData, type InboxKind } from './schemas';

type Extra = Pick<Prisma.InboxItemUncheckedCreateInput, 'id' | 'decidedBy' | 'expiresAt' | 'announced'>;

export async function addItem<Kind extends InboxKind>(
  batch: Batch,
  at: Date,
  kind: Kind,
  key: string,
  data: InboxData[Kind],
  extra: Extra = {},
): Promise<void> {
  const { id: sessionId, personId } = batch.session;
  await batch.tx.inboxItem.create({
    data: {
      ...extra,
      kind,
      rank: INBOX_RANKS[kind],
      sessionId,
      personId,
      key,
      data: toJson(data),
      createdAt: at,
      updatedAt: at,
    },
    select: { id: true },
  });
  batch.updates.push(queryKeys.inbox);
}

/** One open item per session, kind and key: a repeat raises its count and shows the latest. */
export async function raiseNotice<Kind extends Exclude<InboxKind, 'approval'>>(
  batch: Batch,
  at: Date,
  kind: Kind,
  key: string,
  data: InboxData[Kind],
): Promise<void> {
  const { count } = await batch.tx.inboxItem.updateMany({
    where: { sessionId: batch.session.id, kind, key, closedAt: null },
    data: { count: { increment: 1 }, data: toJson(data), updatedAt: at },
  });
  if (count === 0) await addItem(batch, at, kind, key, data);
  else batch.updates.push(queryKeys.inbox);
}
