import { queryKeys } from '@/common/query-keys';
import { redact } from '@/guard/audit/redact';
import type { InboxItem } from '@/prisma/client/client';
import { invalid, Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import { secretsOf } from '../vault/secrets';
import { deliverDecision } from './deliver';
import { findItem, subjectOf } from './items';
import { requestOf } from './requests';
import type { DecisionInput } from './schemas';

export async function decide(
  { app, actor }: Context,
  id: string,
  { decision, note: typed, remember = false }: DecisionInput,
): Promise<void> {
  const status = decision === 'approve' ? 'approved' : 'rejected';
  const session = typed ? await app.db.inboxItem.findUnique({ where: { id } }).session() : null;
  const note = session && typed && redact(typed, await secretsOf(app, actor.id, session.personId, session.projectId));
  const item = await app.db.$transaction(async (tx) => {
    const found = await findItem(tx, actor, id);
    if (found.kind !== 'approval') throw new Refusal('invalid', 'Only a request can be approved or rejected.');
    authorize(actor, 'request.decide', subjectOf(found));
    const { call, hits, rememberable } = requestOf(found);
    if (remember && status === 'approved' && !rememberable)
      throw invalid({ path: 'remember', message: 'This call can only be approved once' });

    const data = {
      status,
      closedAt: new Date(),
      closedBy: actor.name,
      note: note || null,
      remember: remember && status === 'approved',
    };
    const { count } = await tx.inboxItem.updateMany({
      where: { id, status: 'open', expiresAt: { gt: data.closedAt } },
      data,
    });
    if (count === 0) throw tooLate(found);
    await audit(tx, {
      actor,
      action: 'request.decided',
      sessionId: found.sessionId,
      summary: `${status === 'approved' ? 'Approved' : 'Rejected'}: ${call.summary}`,
      details: { requestId: id, decision, note, remember: data.remember, ruleIds: hits.map((hit) => hit.ruleId) },
    });
    return { ...found, ...data };
  });
  void deliverDecision(app, item);
  app.live.publish([queryKeys.inbox]);
}

function tooLate({ status, closedBy }: InboxItem): Refusal {
  if (closedBy) return new Refusal('conflict', `${closedBy} has already ${status} this request.`);
  return new Refusal(
    'conflict',
    status === 'open' || status === 'expired' ? 'This request has expired.' : 'This request is no longer waiting.',
  );
}
