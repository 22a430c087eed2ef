import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { Refusal } from '../../errors';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import type { KeeperLink } from '../keepers/links';
import { findSession } from './find';
import { finishNow } from './finish';
import { withSessionLock } from './lock';

/** For the keeper to hand over its last screen. */
const GRACE_MS = 2500;

export async function stopSession(context: Context, id: string): Promise<void> {
  const { app, actor } = context;
  const { name } = await findSession(context, id, 'session.stop');
  if (await withSessionLock(id, () => stopNow(app, id, `Stopped by ${actor.name}.`))) {
    await app.db.$transaction((tx) =>
      audit(tx, { actor, action: 'session.stopped', sessionId: id, summary: `Stopped ${name}` }),
    );
  }
}

/** The caller holds the session's turn. Returns whether it was running. */
export async function stopNow(app: App, id: string, reason: string): Promise<boolean> {
  if (!(await app.db.session.findUnique({ where: { id, endedAt: null }, select: { id: true } }))) return false;
  const keeper = app.keepers.get(id);
  if (keeper) await dismiss(keeper, reason);
  await finishNow(app, id, { state: 'stopped', reason });
  return true;
}

/** Throws if the keeper must be left running. Its session then ends when its last report is stored. */
async function dismiss(keeper: KeeperLink, reason: string): Promise<void> {
  let isDelivering = false;
  keeper.once('lingering', () => {
    isDelivering = true;
  });
  keeper.send({ type: 'stop', reason });
  const exited = await Promise.race([once(keeper, 'closed'), setTimeout(GRACE_MS, false)]);
  if (exited || !isDelivering) return;
  throw new Refusal(
    'disk_full',
    'The agent has ended, but the data disk filled up before its last events were stored. The session shows as stopped once there is room for them.',
  );
}
