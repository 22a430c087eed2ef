import { randomUUID } from 'node:crypto';
import { ACTIONS } from '@/common/actions';
import { judge, type Policy, verdictOf } from '@/guard/engine';
import { Conversation } from '@/guard/hook/answers';
import type { Hit, ToolCall } from '@/guard/types';
import type { World } from '@/guard/world';
import type { CallLog } from '../call-log';
import { asksOf, type Decision, decide } from '../decide';
import type { Requests } from '../requests';
import type { Waivers } from '../waivers';

/** Of one push. The rest are judged, and are recorded only if they are refused or held. */
const MAX_RECORDED = 50;

export interface GitGateParts {
  policy: Policy;
  world: World;
  dryRun: boolean;
  log: CallLog;
  requests: Pick<Requests, 'askAboutGit'>;
  waivers: Waivers;
}

export interface GatewayCall {
  call: ToolCall;
  /** Set if a person has let through a running command that plainly does this: the rules that had fired on it. */
  waivedRules?: string[];
}

interface Judged extends GatewayCall {
  callId: string;
  decision: Decision;
}

export interface Waiting {
  signal: AbortSignal;
  say?(text: string): void;
}

export type Admission =
  /** `ruleIds` has, for each call, the rule that stopped it. */
  | { refusal: string; ruleIds: (string | undefined)[] }
  /** `ended` takes the error of each call that failed. */
  | { wasApproved: boolean; ended(errorOf: (index: number) => string | undefined): void };

/** Takes the calls of one push or request through the rules together. All of them pass or none, after one card at most. */
export class GitGate {
  constructor(private readonly parts: GitGateParts) {}

  async admit(calls: GatewayCall[], waiting: Waiting): Promise<Admission> {
    const { log } = this.parts;
    const all = calls.map((each) => ({ ...each, callId: randomUUID(), decision: this.#decide(each) }));
    const strictness = ({ decision }: Judged): number =>
      ACTIONS.indexOf(decision.enforced.hits[0]?.action ?? 'monitor');
    const recorded = all.toSorted((a, b) => strictness(b) - strictness(a)).slice(0, MAX_RECORDED);
    const enforced = verdictOf(merged(all.flatMap(({ decision }) => decision.enforced.hits)), []);
    const { answer, nudged } = new Conversation('call').answerCall({ callId: '' }, enforced);
    for (const each of recorded) log.judged(each, each.decision, nudged);

    const held = recorded.filter(({ decision }) => decision.step === 'ask');
    let refusal = answer.kind === 'deny' || answer.kind === 'block' ? answer.reason : undefined;
    if (answer.kind === 'ask') {
      waiting.say?.(`${answer.reason}\nagent-guard: waiting for a person to decide.`);
      refusal = await this.#ask(held, all, asksOf(enforced), waiting.signal);
    }
    if (refusal) {
      for (const { callId } of recorded) log.stopped(callId, refusal);
      const ruleIds = all.map(({ decision }) =>
        decision.step === 'run' ? undefined : decision.enforced.hits[0]?.ruleId,
      );
      return { refusal, ruleIds };
    }
    if (answer.kind === 'pass' && answer.nudge) waiting.say?.(answer.nudge);
    return {
      wasApproved: held.length > 0,
      ended(errorOf): void {
        for (const each of recorded) {
          const error = errorOf(all.indexOf(each));
          log.ended({ callId: each.callId, outcome: error ? 'failed' : 'ok', error });
        }
      },
    };
  }

  /** The gateway is a boundary, so a rule that fails on a call throws, and the call is refused. */
  #decide({ call, waivedRules }: GatewayCall): Decision {
    const { policy, world, dryRun, log, waivers } = this.parts;
    const found = judge(call, policy, world);
    const [fault] = found.errors.slice(policy.errors.length);
    if (fault) log.fault(fault.message, fault.ruleId);
    if (fault && !dryRun) throw new Error(`The rule ${fault.ruleId} failed.`);
    const verdict = verdictOf(found.hits, []);
    const decision = decide(verdict, { dryRun, payloadBytes: 0, ...waivers.of(call) });
    if (!waivedRules || decision.step === 'run') return decision;
    const isWaived = ({ action, ruleId }: Hit): boolean =>
      action === 'ask' || (action === 'deny' && waivedRules.includes(ruleId));
    const enforced = verdictOf(
      decision.enforced.hits.filter((hit) => !isWaived(hit)),
      [],
    );
    const isStopped = enforced.decision === 'deny' || enforced.decision === 'block';
    return isStopped ? decision : { step: 'run', verdict, enforced, waived: 'approved_earlier' };
  }

  /** Resolves to the reason, unless a person approves. The card shows every call, since all go ahead together. */
  async #ask(held: Judged[], all: Judged[], asks: Hit[], signal: AbortSignal): Promise<string | undefined> {
    const [{ call, callId }] = held as [Judged];
    const lines = (field: string): string =>
      [...new Set(all.flatMap((each) => String(each.call.input[field] ?? '').split('\n')))].filter(Boolean).join('\n');
    const { body } = call.input;
    const shown = { ...call, input: { command: lines('command'), ...(body !== undefined && { body }) } };
    const subject = { call: shown, callId, asks, commits: lines('commits') || undefined };
    const resolution = await this.parts.requests.askAboutGit(subject, signal);
    return resolution.runs ? undefined : resolution.reason;
  }
}

/** One for each rule. */
function merged(hits: Hit[]): Hit[] {
  const byRule = new Map<string, Hit>();
  for (const hit of hits)
    byRule.set(hit.ruleId, { ...hit, findings: [...(byRule.get(hit.ruleId)?.findings ?? []), ...hit.findings] });
  return [...byRule.values()];
}
