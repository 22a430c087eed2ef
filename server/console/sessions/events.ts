import type { Event } from '@/prisma/client/client';
import type { Context } from '../app';
import { toPage } from '../database/pages';
import type { Page } from '../http/schemas';
import { parseEvent } from './event-types';
import { findSession } from './find';
import type { EventQuery, SessionEvent } from './schemas';

export async function listEvents(
  context: Context,
  id: string,
  { types, ids, cursor, limit }: EventQuery,
): Promise<Page<SessionEvent>> {
  await findSession(context, id);
  // One query for each type, since each can then stop early in the index, however rare its events are.
  const rows: Event[] = [];
  for (const type of types ?? [undefined]) {
    const where = { sessionId: id, type, id: { lt: cursor, in: ids?.split(',').map(Number) } };
    rows.push(...(await context.app.db.event.findMany({ where, orderBy: { id: 'desc' }, take: limit + 1 })));
  }
  return toPage(
    rows.sort((a, b) => b.id - a.id),
    limit,
    toEvent,
    (row) => row.id,
  );
}

function toEvent({ id, type, at, callId, data }: Event): SessionEvent {
  return { ...parseEvent({ type, data }), id, at: at.toISOString(), callId };
}
