import type { Session } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { type ErrandInput, objectIdSchema } from '../../protocol/errand';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import { changeSession } from '../keepers/change-session';
import { findSession } from '../sessions/find';
import { inTurn } from '../sessions/turns';
import { checkoutOf, checkoutTurn } from '../workspace/checkout';
import { runErrand } from '../workspace/errands';
import type { CheckpointView } from './schemas';

export async function readCheckpoint(context: Context, id: string, checkpoint: string): Promise<CheckpointView> {
  const { app } = context;
  const session = await findSession(context, id);
  return { parts: await runErrand(app, session, 'showCheckpoint', await inputFor(app, session, checkpoint)) };
}

/** The present state is saved, and shown in Activity, before anything changes. */
export async function restoreCheckpoint(context: Context, id: string, checkpoint: string): Promise<void> {
  const { app, actor } = context;
  const session = await findSession(context, id, 'session.change');
  const input = await inputFor(app, session, checkpoint);
  const short = checkpoint.slice(0, 7);
  await inTurn(checkoutTurn(id), async () => {
    const present = await runErrand(app, session, 'saveBeforeRestore', input);
    await changeSession(app, id, async (batch) =>
      batch.addEvent('checkpoint_saved', new Date(), { checkpoint: present, summary: `Restore ${short}` }),
    );
    await runErrand(app, session, 'restore', { ...input, present });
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

async function inputFor(app: App, session: Session, checkpoint: string): Promise<ErrandInput<'showCheckpoint'>> {
  if (!objectIdSchema.safeParse(checkpoint).success) throw new Refusal('not_found', 'There is no such checkpoint.');
  return { ...(await checkoutOf(app, session)), checkpoint };
}
