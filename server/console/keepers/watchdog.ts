import { HEARTBEAT_MS } from '../../protocol/keeper';
import type { App } from '../app';
import { finishSession } from '../sessions/finish';

/** Counted in rounds, not by the clock, so that a console which stalls does not blame its keepers. */
export const MISSED_ROUNDS_ALLOWED = { silent: 7, disconnected: 3 };

/** Ends the sessions whose keeper has died or hangs, as after a reboot. */
export async function watchKeepers(app: App): Promise<void> {
  const { roundsLeft } = app.keepers;
  const running = await app.db.session.findMany({ where: { endedAt: null }, select: { id: true } });
  await app.supervisor.run('removeStraySessions', { running: running.map(({ id }) => id) });
  for (const { id } of running) roundsLeft.set(id, MISSED_ROUNDS_ALLOWED.silent);

  setInterval(() => {
    for (const [sessionId, rounds] of roundsLeft) {
      // A failed attempt to finish, as on a full disk, is made again.
      roundsLeft.set(sessionId, rounds > 1 ? rounds - 1 : MISSED_ROUNDS_ALLOWED.disconnected);
      if (rounds <= 1) void finishSession(app, sessionId);
    }
  }, HEARTBEAT_MS);
}
