import { queryKeys } from '@/common/query-keys';
import { Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import { changeSession } from '../keepers/change-session';
import { findItem } from './items';
import { parseItem } from './kinds';

/** A frozen rule can be wrong, so an owner can let one denied call through until the session's keeper ends. */
export async function allowDenied({ app, actor }: Context, id: string, fingerprint: string): Promise<void> {
  authorize(actor, 'deny.allow');
  const { sessionId } = await findItem(app.db, actor, id);

  await changeSession(app, sessionId, async (batch) => {
    const { tx } = batch;
    const item = await findItem(tx, actor, id);
    const block = parseItem(item);
    if (block.kind !== 'block' || block.hit.action !== 'deny')
      throw new Refusal('forbidden', 'Only a denied call can be allowed. A block cannot.');
    const { hit, call, callId, fingerprint: latest } = block;
    if (batch.session.endedAt || item.updatedAt < batch.session.startedAt)
      throw new Refusal('conflict', 'The run of the session that made this call has ended.');
    if (fingerprint !== latest)
      throw new Refusal('conflict', 'This rule has since denied another call. Look at that one first.');

    await tx.inboxItem.update({
      where: { id },
      data: { status: 'allowed', closedAt: new Date(), closedBy: actor.name },
    });
    batch.addEvent(
      'deny_allowed',
      new Date(),
      { ruleId: hit.ruleId, tool: call.tool, summary: call.summary, by: actor.name },
      callId,
    );
    batch.updates.push(queryKeys.inbox);
    await audit(tx, {
      actor,
      action: 'deny.allowed',
      sessionId,
      summary: `Allowed despite ${hit.ruleId}: ${call.summary}`,
    });
  });
  app.keepers.get(sessionId)?.send({ type: 'allow', fingerprint });
}
