import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { Refusal } from '../../errors';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import type { KeeperLink } from '../keepers/links';
import { findSession } from './find';
import { finishNow } from './finish';
import { withSessionLock } from './lock';

/** For the keeper to hand over its last screen, or its next batch of reports. */
const GRACE_MS = 2500;

export async function stopSession(context: Context, id: string): Promise<void> {
  const { app, actor } = context;
  await findSession(context, id, 'session.stop');
  await withSessionLock(id, async () => {
    // Audited first, so that no later fault costs the entry. The agent is stopped even if it cannot be written.
    await auditStop(context, id).finally(() => stopNow(app, id, `Stopped by ${actor.name}.`));
  });
}

/** Once for each run, however often Stop is pressed. */
export function auditStop({ app, actor }: Context, id: string): Promise<void> {
  const action = 'session.stopped';
  return app.db.$transaction(async (tx) => {
    const session = await tx.session.findUnique({ where: { id, endedAt: null }, select: { name: true } });
    const latest = await tx.auditEntry.findFirst({
      where: { sessionId: id, action: { in: [action, 'session.resumed'] } },
      orderBy: { id: 'desc' },
    });
    if (session && latest?.action !== action)
      await audit(tx, { actor, action, sessionId: id, summary: `Stopped ${session.name}` });
  });
}

/** The caller holds the session's lock. Returns whether it was running. */
export async function stopNow(app: App, id: string, reason: string): Promise<boolean> {
  const outcome = await tryToStop(app, id, reason);
  if (outcome !== 'waiting_for_room') return outcome === 'stopped';
  throw new Refusal(
    'disk_full',
    'The agent has ended, but the data disk filled up before its last events were stored. The session shows as stopped once there is room for them.',
  );
}

/** The agent ends in any case. A keeper that waits for room stays, and its session ends when its last report is stored. */
export async function tryToStop(
  app: App,
  id: string,
  reason: string,
): Promise<'not_running' | 'stopped' | 'waiting_for_room'> {
  if (!(await app.db.session.findUnique({ where: { id, endedAt: null }, select: { id: true } }))) return 'not_running';
  const keeper = app.keepers.get(id);
  if (keeper && (await dismiss(keeper, reason)).holdsReports) {
    // What filled the disk may be in the session's /tmp, which ends with it anyway.
    await app.supervisor.run('removeSessionTmp', { sessionId: id });
    if (app.keepers.get(id) === keeper && (await dismiss(keeper, reason)).holdsReports) return 'waiting_for_room';
  }
  await finishNow(app, id, { state: 'stopped', reason });
  return 'stopped';
}

/** Waits for the keeper to exit. One with reports in memory gets more time for as long as they are being stored. */
async function dismiss(keeper: KeeperLink, reason: string): Promise<{ holdsReports: boolean }> {
  let holdsReports = false;
  let madeProgress = false;
  const onLingering = (): void => {
    holdsReports = true;
  };
  const onReports = (): void => {
    madeProgress = true;
  };
  const exited = once(keeper, 'closed');
  keeper.on('lingering', onLingering).on('reports', onReports).send({ type: 'stop', reason });
  do {
    madeProgress = false;
    if (await Promise.race([exited, setTimeout(GRACE_MS, false)])) return { holdsReports: false };
  } while (holdsReports && madeProgress);
  keeper.off('lingering', onLingering).off('reports', onReports);
  return { holdsReports };
}
