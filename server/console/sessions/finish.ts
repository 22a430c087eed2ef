import { type Ending, endingSchema } from '../../protocol/reports';
import type { App } from '../app';
import { raiseNotice } from '../inbox/raise';
import { withdrawRequests } from '../inbox/requests';
import { changeSession } from '../keepers/change-session';
import { ingest } from '../keepers/ingest';
import { endBudgetWait } from '../usage/budget-cards';
import { isSessionLocked, withSessionLock } from './lock';

const INTERRUPTED: Ending = { state: 'interrupted', reason: 'The session crashed, or the machine restarted.' };
/** Lines of a dead keeper's journal to store in one transaction. */
const LINES_AT_ONCE = 200;

/** For a session whose keeper has ended, died or hung. */
export async function finishSession(app: App, sessionId: string): Promise<void> {
  // Whoever holds the turn is settling the session already. If not, the watchdog comes back.
  if (!isSessionLocked(sessionId) && app.keepers.roundsLeft.has(sessionId))
    await withSessionLock(sessionId, () => finishNow(app, sessionId));
}

/** Ends every process, stores what the journal still holds, and only then marks the session ended. The caller holds its turn. */
export async function finishNow(app: App, sessionId: string, unlessReported: Ending = INTERRUPTED): Promise<void> {
  const { journal, log } = await app.supervisor.run('endSession', { sessionId });
  if (log) app.log.warn({ sessionId, log }, 'a keeper wrote to its log');
  const lines = journal.split('\n');
  for (let from = 0; from < lines.length; from += LINES_AT_ONCE) {
    await ingest(app, sessionId, lines.slice(from, from + LINES_AT_ONCE).join('\n'));
    await new Promise(setImmediate);
  }

  await changeSession(app, sessionId, async (batch) => {
    if (batch.session.endedAt) return;
    const at = new Date();
    const ending = endingSchema.safeParse(batch.session.ending).data ?? unlessReported;
    await withdrawRequests(batch, at);
    await endBudgetWait(batch, at);
    batch.set({ state: ending.state, ending, endedAt: at, guardSilent: false, pausedAtLimit: null });
    batch.addEvent('session_ended', at, ending);
    if (ending.state === 'interrupted') await raiseNotice(batch, at, 'interrupted', '', { reason: ending.reason });
  });
  app.keepers.roundsLeft.delete(sessionId);
  // The session has ended all the same, and the next start removes what is left.
  await app.supervisor
    .run('removeSessionFiles', { sessionId })
    .catch((err: unknown) => app.log.error({ err, sessionId }, "a session's files could not be removed"));
}
