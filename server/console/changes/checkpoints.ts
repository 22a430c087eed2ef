import type { Session } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { type AccountJobInput, objectIdSchema } from '../../protocol/account-jobs';
import type { App, Context } from '../app';
import { changeSession } from '../keepers/change-session';
import { findSession } from '../sessions/find';
import { runAccountJob } from '../workspace/account-jobs';
import { runAuditedJob, withCheckoutLock } from '../workspace/audited-jobs';
import { checkoutOf } from '../workspace/checkout';
import type { CheckpointView } from './schemas';

export async function readCheckpoint(context: Context, id: string, checkpoint: string): Promise<CheckpointView> {
  const { app } = context;
  const session = await findSession(context, id);
  return { parts: await runAccountJob(app, session, 'showCheckpoint', await inputFor(app, session, checkpoint)) };
}

/** The present state is saved, and shown in Activity, before anything changes. */
export async function restoreCheckpoint(context: Context, id: string, checkpoint: string): Promise<void> {
  const { app } = context;
  const session = await findSession(context, id, 'session.change');
  const input = await inputFor(app, session, checkpoint);
  const short = checkpoint.slice(0, 7);
  await withCheckoutLock(app, id, async () => {
    const present = await runAccountJob(app, session, 'saveBeforeRestore', input);
    await changeSession(app, id, async (batch) =>
      batch.addEvent('checkpoint_saved', new Date(), { checkpoint: present, summary: `Restore ${short}` }),
    );
    const entry = { summary: `Restored checkpoint ${short} in ${session.name}`, details: { checkpoint, present } };
    await runAuditedJob(context, session, 'restore', { ...input, present }, entry);
  });
}

async function inputFor(app: App, session: Session, checkpoint: string): Promise<AccountJobInput<'showCheckpoint'>> {
  if (!objectIdSchema.safeParse(checkpoint).success) throw new Refusal('not_found', 'There is no such checkpoint.');
  return { ...(await checkoutOf(app, session)), checkpoint };
}
