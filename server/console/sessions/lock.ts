import { Mutex } from 'async-mutex';
import { remember } from '../remember';

const locks = new Map<string, Mutex>();

/** Starting, stopping and deleting one session never overlap. */
export async function withSessionLock<Result>(sessionId: string, work: () => Promise<Result>): Promise<Result> {
  const lock = remember(locks, sessionId, () => new Mutex());
  try {
    return await lock.runExclusive(work);
  } finally {
    if (!lock.isLocked()) locks.delete(sessionId);
  }
}

export function isSessionLocked(sessionId: string): boolean {
  return locks.has(sessionId);
}
