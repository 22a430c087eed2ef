import { holdsCommand } from '@/common/policy/names';
import { queryKeys } from '@/common/query-keys';
import type { ReportOf } from '../../protocol/reports';
import { audit } from '../audit/write';
import { raiseNotice } from '../inbox/raise';
import type { RuleEvent } from '../sessions/event-types';
import type { Batch } from './batch';

/** Past this many blocks in a session, refused hosts share their rule's Inbox item. */
const MAX_HOST_ITEMS = 20;

/** One call becomes its own event, one for each rule that acted, and an audit entry if any fired. */
export async function storeCall(batch: Batch, at: Date, report: ReportOf<'call'>): Promise<void> {
  const { callId, call, decision, hits, waived, checkpoint, noCheckpoint } = report;
  const ruleIds = hits.map((hit) => hit.ruleId);
  batch.addEvent(
    'tool_call',
    at,
    { ...call, decision, ruleIds, waived, checkpoint, noCheckpoint, outcome: 'running' },
    callId,
  );
  if (checkpoint) batch.linkCheckpoint(checkpoint, callId);
  batch.set({ step: holdsCommand(call.tool) ? call.summary : `${call.tool} ${call.summary}`, stepAt: at });
  await storeHits(batch, at, report);
}

/** A connection is stored as a call is, but has no result, and is not what the agent is doing. */
export function storeConnection(batch: Batch, at: Date, report: ReportOf<'connection'>): Promise<void> {
  const { callId, call, decision, hits, waived } = report;
  const ruleIds = hits.map((hit) => hit.ruleId);
  const outcome = isRefusal(report) ? 'stopped' : 'unknown';
  batch.addEvent('tool_call', at, { ...call, decision, ruleIds, waived, outcome }, callId);
  return storeHits(batch, at, report);
}

function isRefusal({ decision, waived }: ReportOf<'call' | 'connection'>): boolean {
  return !waived && (decision === 'deny' || decision === 'block');
}

async function storeHits(batch: Batch, at: Date, report: ReportOf<'call' | 'connection'>): Promise<void> {
  const { callId, call, decision, hits, waived, fingerprint } = report;
  const { session, tx } = batch;
  const ruleIds = hits.map((hit) => hit.ruleId);
  const [strictest] = hits;
  if (!strictest) return;

  const about = (hit: typeof strictest): RuleEvent => ({ ...hit, tool: call.tool, summary: call.summary });
  for (const hit of hits) {
    if (hit.action === 'monitor') batch.addEvent('guardrail_monitored', at, about(hit), callId);
    else if (waived === 'dry_run') batch.addEvent('guardrail_dry_run', at, about(hit), callId);
    else if (hit.action === 'nudge' && decision === 'nudge') batch.addEvent('guardrail_nudged', at, about(hit), callId);
  }
  if (isRefusal(report)) {
    batch.addEvent('guardrail_blocked', at, about(strictest), callId);
    batch.set({ blockText: call.summary, blockedAt: at, blockCount: session.blockCount + 1 });
    const during = report.type === 'connection' ? report.during : undefined;
    const hasOwnItem = report.type === 'connection' && session.blockCount <= MAX_HOST_ITEMS;
    const key = hasOwnItem ? `${strictest.ruleId} ${call.summary}` : strictest.ruleId;
    await raiseNotice(batch, at, 'block', key, { hit: strictest, call, callId, fingerprint, during });
    if (session.blockCount === 1) batch.updates.push(queryKeys.status);
  }
  await audit(tx, {
    actor: { via: 'session', id: session.personId, name: session.name },
    action: 'call.judged',
    sessionId: session.id,
    summary: `${strictest.action} (${ruleIds.join(', ')}): ${call.summary}`,
    details: { decision, waived, tool: call.tool, rules: hits.map(({ ruleId, action }) => ({ ruleId, action })) },
  });
}

export function storeResult(
  batch: Batch,
  at: Date,
  { callId, outcome, error, durationMs }: ReportOf<'result'>,
): Promise<void> {
  return batch.amendCall(callId, (_call, begun) => ({
    outcome,
    error,
    durationMs: outcome === 'stopped' ? undefined : (durationMs ?? at.getTime() - begun.getTime()),
  }));
}

/** Each such call is marked in Activity and audited, and one Inbox item counts them. */
export async function storeUnchecked(
  batch: Batch,
  at: Date,
  { how, reason, ran }: ReportOf<'unchecked'>,
): Promise<void> {
  if (ran && how === 'despite_refusal') {
    await batch.amendCall(ran.callId, () => ({ unchecked: how }));
  } else if (ran) {
    const { call, callId } = ran;
    batch.addEvent(
      'tool_call',
      at,
      { ...call, decision: 'allow', ruleIds: [], outcome: 'running', unchecked: how },
      callId,
    );
  }
  const what = how === 'despite_refusal' ? 'A call ran despite a refusal' : 'A call ran unchecked';
  const message = `${what} (${reason})${ran ? `: ${ran.call.summary}` : ''}`;
  batch.addEvent('guard_error', at, { message }, ran?.callId);
  await raiseNotice(batch, at, 'guard_error', `unchecked:${how}`, { message });
  const { session, tx } = batch;
  await audit(tx, {
    actor: { via: 'session', id: session.personId, name: session.name },
    action: 'call.unchecked',
    sessionId: session.id,
    summary: message,
    details: { how, tool: ran?.call.tool },
  });
}
