// From a call in Activity to a change of the rules. Only a member's report is stored: the rest goes into a draft.

import type { Exceptions } from '@/common/analytics';
import { NETWORK_RULE_PREFIX, TOOL_RULE_PREFIX } from '@/common/policy/names';
import { redact } from '@/guard/audit/redact';
import type { Rule } from '@/guard/rules/schemas';
import type { Session } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { type RecordedCall, type RecordedHit, recordedCallSchema } from '../../protocol/reports';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import { raiseDispute } from '../inbox/disputes';
import { changeSession } from '../keepers/change-session';
import { withDraft } from '../policy/drafts';
import { effectiveRules } from '../policy/effective';
import { currentPolicy } from '../policy/revisions';
import { inWorker } from '../policy/worker';
import { parseEvent } from '../sessions/event-types';
import { findSession } from '../sessions/find';
import { secretsOf } from '../vault/secrets';
import type { CallRef, DisputeInput, ExceptionInput, HitRef } from './schemas';

interface FoundCall {
  session: Session;
  call: RecordedCall;
  hits: RecordedHit[];
}

/** Gemini CLI gives identical calls one id. */
const EVENTS_OF_A_CALL = 50;

export async function proposeException(context: Context, input: ExceptionInput): Promise<Exceptions> {
  const { app, actor } = context;
  authorize(actor, 'policy.save');
  const { session, call, hit } = await findHit(context, input);
  if (hit.ruleId.startsWith(TOOL_RULE_PREFIX)) {
    throw new Refusal('invalid', 'This tool is listed in Settings → Tool approvals. Narrow its pattern there.');
  }
  if (hit.ruleId.startsWith(NETWORK_RULE_PREFIX))
    throw new Refusal('invalid', 'Hosts are allowed in Settings → Network.');
  const policy = withDraft(await currentPolicy(app.db), input);
  const examples = new Map(policy.guardrails.rules.map((rule) => [rule.id, rule.examples]));
  const { personId, projectId, account, folder } = session;
  const rules = effectiveRules(policy, { personId, projectId }).map((rule) => ({
    ...rule,
    examples: examples.get(rule.id),
  }));
  const place = { homes: app.layout.homes, account, folder };
  const answer = await inWorker('except', { call, place, ruleId: hit.ruleId, subjects: hit.subjects, rules });
  if ('refusal' in answer) throw new Refusal('invalid', answer.refusal);
  return answer;
}

export async function proposeRule(context: Context, ref: CallRef): Promise<Rule> {
  authorize(context.actor, 'policy.save');
  return inWorker('ruleFromCall', (await findCall(context, ref)).call);
}

export async function dispute(context: Context, input: DisputeInput): Promise<void> {
  const { app, actor } = context;
  const { session, call, hit } = await findHit(context, input);
  authorize(actor, 'session.change', session);
  const note = input.note
    ? redact(input.note, await secretsOf(app, actor.id, session.personId, session.projectId))
    : undefined;
  const { callId } = input;
  await changeSession(app, session.id, async (batch) => {
    await raiseDispute(batch, { hit, call, callId, reason: note });
    await audit(batch.tx, {
      actor,
      action: 'call.disputed',
      sessionId: session.id,
      summary: `Said that ${hit.ruleId} was wrong about: ${call.summary}`,
      details: { ruleId: hit.ruleId, note },
    });
  });
}

async function findHit(context: Context, ref: HitRef): Promise<FoundCall & { hit: RecordedHit }> {
  const found = await findCall(context, ref);
  const hit = found.hits.find(({ ruleId }) => ruleId === ref.ruleId);
  if (!hit) throw new Refusal('not_found', `The rule ${ref.ruleId} did not act on this call.`);
  return { ...found, hit };
}

async function findCall(context: Context, { sessionId, callId }: CallRef): Promise<FoundCall> {
  const session = await findSession(context, sessionId);
  const rows = await context.app.db.event.findMany({
    where: { sessionId, callId },
    // By id alone, the database would walk the whole session to spare itself a sort.
    orderBy: [{ at: 'desc' }, { id: 'desc' }],
    take: EVENTS_OF_A_CALL,
  });
  const events = rows.map(parseEvent);
  const stored = events.find(({ type }) => type === 'tool_call');
  if (!stored) throw new Refusal('not_found', 'This call is no longer in Activity.');
  const hits = events.flatMap((event): RecordedHit[] => {
    if (event.type === 'approval_requested') return event.hits;
    return 'action' in event ? [event] : [];
  });
  return { session, call: recordedCallSchema.parse(stored), hits };
}
