import { queryKeys } from '@/common/query-keys';
import { messageOf } from '@/guard/errors';
import type { Session } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import { changeSession } from '../keepers/change-session';
import { removeCheckpoints } from '../keepers/checkpoints';
import { runAccountJob } from '../workspace/account-jobs';
import { withCheckoutLock } from '../workspace/audited-jobs';
import { checkoutOf } from '../workspace/checkout';
import { findSession } from './find';
import { withSessionLock } from './lock';
import type { DeleteQuery, UnsavedWork } from './schemas';
import { auditStop, stopNow, tryToStop } from './stop';

/** What deleting the session would lose. */
export async function listUnsavedWork(context: Context, id: string): Promise<UnsavedWork & { next: null }> {
  return { ...(await unsavedWorkOf(context.app, await findSession(context, id))), next: null };
}

/** Ends it, and removes its checkout, home and checkpoints. Its record stays until retention ends it. */
export async function deleteSession(context: Context, id: string, { force, confirm }: DeleteQuery): Promise<void> {
  const { app, actor } = context;
  const find = (): Promise<Session> => findSession(context, id, 'session.change');
  const running = await find();
  // A delete that is sure to be refused leaves the session running.
  if (!running.endedAt && !force && !confirm) await confirmedLoss(app, running);

  await withCheckoutLock(app, id, () =>
    withSessionLock(id, async () => {
      // The stop stands even if the delete is then refused. A full disk must not prevent either.
      await auditStop(context, id).catch((err: unknown) => app.log.warn({ err }, 'a stop could not be audited'));
      const reason = `Stopped by ${actor.name}.`;
      const outcome = await tryToStop(app, id, reason);
      const session = await find();
      if (session.deletedAt) return;
      const lost = force && !confirm ? undefined : await confirmedLoss(app, session, confirm);
      await freeCheckout(app, session);
      if (outcome === 'waiting_for_room') await stopNow(app, id, reason);
      await changeSession(app, id, async (batch) => {
        batch.set({ deletedAt: new Date(), unsentPrompt: null });
        await removeCheckpoints(batch);
        batch.updates.push(queryKeys.projects);
        await audit(batch.tx, {
          actor,
          action: 'session.deleted',
          sessionId: id,
          summary: `Deleted ${session.name}`,
          details: { force, lost },
        });
      });
    }),
  );
}

/** Refuses to lose anything but the work whose fingerprint is `confirm`. */
async function confirmedLoss(app: App, session: Session, confirm?: string): Promise<string[]> {
  const { items, fingerprint } = await unsavedWorkOf(app, session);
  if (items.length === 0 || fingerprint === confirm) return items;
  throw new Refusal(
    'conflict',
    confirm
      ? 'Nothing was deleted, because the work has changed since it was listed. Look at the list again.'
      : `This session has work that exists nowhere else: ${items.join('; ')}. Delete it with force=true to lose that.`,
  );
}

async function unsavedWorkOf(app: App, session: Session): Promise<UnsavedWork> {
  if (!session.baseCommit || session.deletedAt) return { items: [], fingerprint: '' };
  const input = { ...(await checkoutOf(app, session)), branch: session.branch };
  return runAccountJob(app, session, 'unsavedWork', input).catch((error: unknown) => ({
    items: [`Whatever is in its checkout, which could not be checked (${messageOf(error)})`],
    fingerprint: 'unchecked',
  }));
}

async function freeCheckout(app: App, session: Session): Promise<void> {
  const { id, personId, projectId, folder } = session;
  if (!projectId) return;
  const isTheirLast = !(await app.db.session.findFirst({
    where: { personId, projectId, deletedAt: null, id: { not: id } },
    select: { id: true },
  }));
  await runAccountJob(app, session, 'removeCheckout', { folder, mirrorOf: isTheirLast ? projectId : undefined });
  await app.supervisor.run('removeSessionHome', { personId, folder });
}
