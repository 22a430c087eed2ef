import { HEARTBEAT_MS } from '../../protocol/keeper';
import type { App } from '../app';
import { finishSession } from '../sessions/finish';

/** Counted in rounds, not by the clock, so that a console which stalls does not blame its keepers. */
export const PATIENCE = { silent: 7, disconnected: 3 };

/** Ends the sessions whose keeper has died or hangs, as after a reboot. */
export async function watchKeepers(app: App): Promise<void> {
  const { patience } = app.keepers;
  const running = await app.db.session.findMany({ where: { endedAt: null }, select: { id: true } });
  await app.supervisor.run('removeStraySessions', { running: running.map(({ id }) => id) });
  for (const { id } of running) patience.set(id, PATIENCE.silent);

  setInterval(() => {
    for (const [sessionId, rounds] of patience) {
      // A failed attempt to finish, as on a full disk, is made again.
      patience.set(sessionId, rounds > 1 ? rounds - 1 : PATIENCE.disconnected);
      if (rounds <= 1) void finishSession(app, sessionId);
    }
  }, HEARTBEAT_MS);
}
