import type { Session } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { type AccountJobInput, objectIdSchema } from '../../protocol/account-jobs';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import { changeSession } from '../keepers/change-session';
import { findSession } from '../sessions/find';
import { withSessionLock } from '../sessions/lock';
import { runAccountJob } from '../workspace/account-jobs';
import { checkoutLockKey, checkoutOf } from '../workspace/checkout';
import type { CheckpointView } from './schemas';

export async function readCheckpoint(context: Context, id: string, checkpoint: string): Promise<CheckpointView> {
  const { app } = context;
  const session = await findSession(context, id);
  return { parts: await runAccountJob(app, session, 'showCheckpoint', await inputFor(app, session, checkpoint)) };
}

/** The present state is saved, and shown in Activity, before anything changes. */
export async function restoreCheckpoint(context: Context, id: string, checkpoint: string): Promise<void> {
  const { app, actor } = context;
  const session = await findSession(context, id, 'session.change');
  const input = await inputFor(app, session, checkpoint);
  const short = checkpoint.slice(0, 7);
  await withSessionLock(checkoutLockKey(id), async () => {
    const present = await runAccountJob(app, session, 'saveBeforeRestore', input);
    await changeSession(app, id, async (batch) =>
      batch.addEvent('checkpoint_saved', new Date(), { checkpoint: present, summary: `Restore ${short}` }),
    );
    await runAccountJob(app, session, 'restore', { ...input, present });
    await changeSession(app, id, async (batch) => {
      batch.addEvent('checkpoint_restored', new Date(), { checkpoint, by: actor.name });
      const summary = `Restored checkpoint ${short} in ${session.name}`;
      await audit(batch.tx, {
        actor,
        action: 'session.restored',
        sessionId: id,
        summary,
        details: { checkpoint, present },
      });
    });
  });
}

async function inputFor(app: App, session: Session, checkpoint: string): Promise<AccountJobInput<'showCheckpoint'>> {
  if (!objectIdSchema.safeParse(checkpoint).success) throw new Refusal('not_found', 'There is no such checkpoint.');
  return { ...(await checkoutOf(app, session)), checkpoint };
}
