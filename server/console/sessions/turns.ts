import { Mutex } from 'async-mutex';
import { remember } from '../remember';

const turns = new Map<string, Mutex>();

/** Starting, stopping and deleting one session never overlap. */
export async function inTurn<Result>(sessionId: string, work: () => Promise<Result>): Promise<Result> {
  const turn = remember(turns, sessionId, () => new Mutex());
  try {
    return await turn.runExclusive(work);
  } finally {
    if (!turn.isLocked()) turns.delete(sessionId);
  }
}

export function turnIsTaken(sessionId: string): boolean {
  return turns.has(sessionId);
}
