import { queryKeys } from '@/common/query-keys';
import { nameLimit } from '@/common/session-limits';
import type { LimitReached } from '../../protocol/limits';
import { raiseNotice } from '../inbox/raise';
import type { Batch } from './batch';

/** A pause is an Inbox item of its own, so that it is announced even while an earlier one is open. */
const PAUSED = 'paused';

export function storeLimitReached(batch: Batch, at: Date, reached: LimitReached): Promise<void> {
  batch.addEvent('limit_reached', at, reached);
  if (reached.paused) batch.set({ pausedAtLimit: JSON.stringify(reached) });
  else batch.set({ blockText: `${reached.killed[0] ?? 'The session'} went ${nameLimit(reached)}`, blockedAt: at });
  return raiseNotice(batch, at, 'limit', reached.paused ? PAUSED : reached.resource, reached);
}

/** The agent runs again, so nobody needs to look. */
export async function endPauseAtLimit(batch: Batch, at: Date, closedBy?: string): Promise<void> {
  batch.set({ pausedAtLimit: null });
  await batch.tx.inboxItem.updateMany({
    where: { sessionId: batch.session.id, kind: 'limit', key: PAUSED, closedAt: null },
    data: { status: 'acknowledged', closedAt: at, closedBy },
  });
  batch.updates.push(queryKeys.inbox);
}
