import { queryKeys } from '@/common/query-keys';
import { messageOf } from '@/guard/errors';
import type { Session } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import { trimEventsOf } from '../retention/retention';
import { runAccountJob } from '../workspace/account-jobs';
import { withCheckoutLock } from '../workspace/audited-jobs';
import { checkoutOf } from '../workspace/checkout';
import { findSession } from './find';
import { withSessionLock } from './lock';
import { stopNow, tryToStop } from './stop';

/** What deleting the session would lose, in words. */
export async function listUnsavedWork(context: Context, id: string): Promise<{ items: string[]; next: null }> {
  return { items: await unsavedWorkOf(context.app, await findSession(context, id)), next: null };
}

/** Ends it, and removes its checkout, checkpoints and Activity. Its audit entries stay. */
export async function deleteSession(context: Context, id: string, force: boolean): Promise<void> {
  const { app, actor } = context;
  const refuseLoss = async (session: Session): Promise<void> => {
    const unsaved = force ? [] : await unsavedWorkOf(app, session);
    if (unsaved.length > 0)
      throw new Refusal(
        'conflict',
        `This session has work that exists nowhere else: ${unsaved.join(', ')}. Delete it with force=true to lose that.`,
      );
  };
  const find = (): Promise<Session> => findSession(context, id, 'session.change');
  await refuseLoss(await find());

  await withCheckoutLock(app, id, () =>
    withSessionLock(id, async () => {
      const reason = `Stopped by ${actor.name}.`;
      const outcome = await tryToStop(app, id, reason);
      const session = await find();
      if (outcome !== 'not_running') await refuseLoss(session);
      await freeCheckout(app, session);
      if (outcome === 'waiting_for_room') await stopNow(app, id, reason);
      await trimEventsOf(app.db, id);
      await app.db.$transaction(async (tx) => {
        await tx.session.delete({ where: { id }, select: { id: true } });
        await audit(tx, {
          actor,
          action: 'session.deleted',
          sessionId: id,
          summary: `Deleted ${session.name}`,
          details: { force },
        });
      });
    }),
  );
  app.live.publish([queryKeys.sessions, queryKeys.inbox, queryKeys.projects, queryKeys.status]);
}

async function unsavedWorkOf(app: App, session: Session): Promise<string[]> {
  if (!session.baseCommit) return [];
  return runAccountJob(app, session, 'unsavedWork', await checkoutOf(app, session)).catch((error: unknown) => [
    `Whatever is in its checkout, which could not be checked (${messageOf(error)})`,
  ]);
}

/** A removed person's account is locked, and keeps its files. */
async function freeCheckout(app: App, session: Session): Promise<void> {
  const { id, personId, projectId, folder } = session;
  const isRemoved = await app.db.person.count({ where: { id: personId, removedAt: { not: null } } });
  if (!projectId || isRemoved) return;
  const isTheirLast = !(await app.db.session.findFirst({
    where: { personId, projectId, id: { not: id } },
    select: { id: true },
  }));
  await runAccountJob(app, session, 'removeCheckout', { folder, mirrorOf: isTheirLast ? projectId : undefined });
}
