import { queryKeys } from '@/common/query-keys';
import { Prisma } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { newSecret } from '../../secrets';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import { changeSession } from '../keepers/change-session';
import { endPauseAtLimit } from '../keepers/limits';
import { findSession, refuseDeleted } from './find';
import { withSessionLock } from './lock';
import { admitRun, checkCanStart, type Run, startRun } from './start';
import { stopNow } from './stop';

/** Continues the same conversation in the same checkout, on the current revision. A running session is restarted. */
export function resumeSession(context: Context, id: string, prompt?: string): Promise<void> {
  return runAgain(context, id, { prompt });
}

/** Starts an ended session's sandbox with no set-up and no agent, for the Shell tab. A running one is left as it is. */
export function startForShell(context: Context, id: string): Promise<void> {
  return runAgain(context, id, { shellOnly: true });
}

async function runAgain(context: Context, id: string, { prompt, shellOnly }: Omit<Run, 'secret'>): Promise<void> {
  const { app, actor } = context;
  const session = await findSession(context, id, 'session.change');
  refuseDeleted(session);
  if (!session.projectId) throw new Refusal('conflict', 'A sign-in terminal cannot be resumed.');
  if (session.dryRun) {
    authorize(actor, 'sessions.launchDryRun');
    if (actor.id !== session.personId)
      throw new Refusal('forbidden', 'Only the owner who launched a dry run can resume it.');
  }
  checkCanStart(app, session.agent);
  const secret = newSecret();

  await withSessionLock(id, async () => {
    if (shellOnly && !(await findSession(context, id)).endedAt) return;
    await stopNow(app, id, `Restarted by ${actor.name}.`);
    await changeSession(app, id, async (batch) => {
      refuseDeleted(batch.session);
      const { tx } = batch;
      const at = new Date();
      const run = await admitRun(app, tx, session, secret);
      batch.set({ ...run, state: 'starting', startedAt: at, endedAt: null, lastSeq: 0, step: null, blockedAt: null });
      batch.addEvent('session_started', at, { revision: run.revision, resumed: true, by: actor.name });
      await tx.session.update({ where: { id }, data: { ending: Prisma.DbNull }, select: { id: true } });
      await tx.lastScreen.deleteMany({ where: { sessionId: id } });
      await tx.inboxItem.updateMany({
        where: { sessionId: id, kind: { in: ['interrupted', 'unanswered', 'guard_silent'] }, closedAt: null },
        data: { status: 'acknowledged', closedAt: at, closedBy: actor.name },
      });
      await endPauseAtLimit(batch, at, actor.name);
      batch.updates.push(queryKeys.inbox);
      await audit(tx, {
        actor,
        action: 'session.resumed',
        sessionId: id,
        summary: `Resumed ${session.name} on revision ${run.revision}${shellOnly ? ', for a shell alone' : ''}`,
      });
    });
    await startRun(app, id, { secret, prompt, shellOnly });
  });
}
