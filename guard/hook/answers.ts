import type { AgentAdapter, Answer } from '../agents/adapter';
import { preview } from '../audit/redact';
import type { GuardError, Hit, Verdict } from '../types';

const MAX_NUDGES_PER_CALL = 3;
/** For how many calls a nudge stays quiet once it has been given. */
const QUIET_CALLS = 20;
/** Results that never come must not pile up. */
const MAX_CARRIED = 100;
const MAX_SHOWN = 3;
const MAX_DETAIL_LENGTH = 300;

interface CallRef {
  callId: string;
  conversationId?: string;
}

export interface Delivery {
  answer: Answer;
  /** The ids of the rules whose nudges this very answer carries. */
  nudged: string[];
  /** Those whose nudges will go with the call's result. */
  deferred?: string[];
}

interface Nudge {
  ruleId: string;
  text: string;
}

/** Plain data, so that a hook which lives for one call can keep it in a file. */
export interface NudgeMemory {
  quiet: { ruleId: string; calls: number }[];
  carried: { callId: string; nudges: Nudge[] }[];
}

/** Turns one session's verdicts into what its agent is told. */
export class Conversation {
  constructor(
    private readonly nudgesOn: AgentAdapter['nudgesOn'],
    readonly memory: NudgeMemory = { quiet: [], carried: [] },
  ) {}

  /** Call this once for every tool call, since it also counts them. */
  answerCall(call: CallRef, verdict: Verdict): Delivery {
    this.memory.quiet = this.memory.quiet.flatMap(({ ruleId, calls }) =>
      calls > 0 ? [{ ruleId, calls: calls - 1 }] : [],
    );
    const { decision } = verdict;
    if (decision === 'allow' || decision === 'nudge') return this.release(call, verdict);
    return { answer: { kind: decision, reason: reasonFor(verdict) }, nudged: [] };
  }

  /** The answer for a call that runs. After `answerCall`, use it for one that a person has approved. */
  release({ callId, conversationId }: CallRef, { hits, errors }: Verdict): Delivery {
    const { memory } = this;
    const nudges = hits
      .filter((hit) => hit.action === 'nudge')
      .filter((hit) => hit.alwaysTold || !conversationId || !memory.quiet.some(({ ruleId }) => ruleId === hit.ruleId))
      .filter((hit, index) => hit.alwaysTold || index < MAX_NUDGES_PER_CALL)
      .map((hit) => ({ ruleId: hit.ruleId, text: `agent-guard (${hit.ruleId}): ${hit.message}` }));
    if (conversationId) memory.quiet.push(...nudges.map(({ ruleId }) => ({ ruleId, calls: QUIET_CALLS })));
    if (this.nudgesOn === 'call') return pass(nudges, errors);
    if (nudges.length > 0) memory.carried = [...memory.carried, { callId, nudges }].slice(-MAX_CARRIED);
    return { ...pass([], errors), deferred: nudges.map(({ ruleId }) => ruleId) };
  }

  answerResult({ callId }: CallRef): Delivery {
    const at = this.memory.carried.findIndex((carried) => carried.callId === callId);
    return pass(at < 0 ? [] : this.memory.carried.splice(at, 1).flatMap(({ nudges }) => nudges), []);
  }
}

function pass(nudges: Nudge[], errors: GuardError[]): Delivery {
  const answer: Answer = { kind: 'pass' };
  if (nudges.length > 0) answer.nudge = nudges.map(({ text }) => text).join('\n');
  if (errors.length > 0) answer.warning = warningFor(errors);
  return { answer, nudged: nudges.map(({ ruleId }) => ruleId) };
}

const OUTCOMES: Partial<Record<Verdict['decision'], string>> = {
  ask: 'needs approval for this call',
  deny: 'refused this call',
  block: 'blocked this call',
};

/** Why a call was held or stopped: one line for each of the strictest rules that fired. */
function reasonFor({ decision, hits }: Verdict): string {
  return hits
    .filter((hit) => hit.action === decision)
    .slice(0, MAX_SHOWN)
    .map((hit) => `agent-guard ${OUTCOMES[decision]} (${hit.ruleId}): ${explanationOf(hit)}`)
    .join('\n');
}

/** What a check saw, then the rule's advice. */
function explanationOf({ findings, message }: Hit): string {
  const details = [...new Set(findings.map(({ detail }) => detail))].slice(0, MAX_SHOWN);
  return [...details.map((detail) => preview(detail, MAX_DETAIL_LENGTH)), message].join(' ');
}

/** Adds text for the model to an answer that lets things go on. */
export function withNudges(answer: Answer, texts: string[]): Answer {
  if (answer.kind !== 'pass' || texts.length === 0) return answer;
  return { ...answer, nudge: [...(answer.nudge ? [answer.nudge] : []), ...texts].join('\n') };
}

export function warningFor(errors: GuardError[]): string {
  const shown = errors.slice(0, MAX_SHOWN).map(describeError);
  if (errors.length > MAX_SHOWN) shown.push(`And ${errors.length - MAX_SHOWN} more.`);
  return `agent-guard: ${shown.join('\n')}`;
}

export function describeError({ ruleId, message }: GuardError): string {
  return ruleId ? `Fault in rule ${ruleId}: ${message}` : message;
}
