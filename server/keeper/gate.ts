import { createHmac, randomBytes } from 'node:crypto';
import type { AgentAdapter, Answer, HookEvent } from '@/guard/agents/adapter';
import { judge, type Policy, verdictOf } from '@/guard/engine';
import { Conversation } from '@/guard/hook/answers';
import type { HookRequest } from '@/guard/hook/serve';
import { sortedJson } from '@/guard/json';
import { DECIDERS, type Hit, type ToolCall, type Verdict } from '@/guard/types';
import type { World } from '@/guard/world';
import type { ReportOf } from '../protocol/reports';
import type { Recorder } from './recorder';
import type { Reporter } from './reporter';
import type { Question, Requests, Resolution } from './requests';
import { systemChangeOf } from './system-changes';
import type { Undo } from './undo';

/** More than anyone can review. */
const MAX_REVIEWED_BYTES = 1024 * 1024;
const REMEMBERED_CALLS = 8;
const CANCELLED = 'agent-guard: the call was cancelled while its checkpoint was being saved.';

type EventOf<Kind> = Extract<HookEvent, { kind: Kind }>;

export interface GateParts {
  adapter: AgentAdapter;
  policy: Policy;
  world: World;
  dryRun: boolean;
  recorder: Recorder;
  reporter: Reporter;
  requests: Requests;
  undo: Undo;
}

/** Decides whether a tool call runs: the engine's verdict, then what people have said about this exact call. */
export class Gate {
  readonly #conversation: Conversation;
  readonly #key = randomBytes(32);
  readonly #approved = new Set<string>();
  readonly #allowedDespiteDeny = new Set<string>();
  readonly #reportedErrors = new Set<string>();
  #running: { event: EventOf<'call'>; verdict: Verdict }[] = [];

  constructor(private readonly parts: GateParts) {
    this.#conversation = new Conversation(parts.adapter.nudgesOn);
  }

  allow(fingerprint: string): void {
    this.#allowedDespiteDeny.add(fingerprint);
  }

  call(event: EventOf<'call'>, hook: HookRequest): Answer | Promise<Answer> {
    const { policy, world, dryRun } = this.parts;
    const verdict = judge(event.call, policy, world);
    for (const error of verdict.errors) this.reportError(error.message, error.ruleId);

    if (this.#isRepeat(event, verdict)) return { kind: 'pass' };
    if (dryRun) {
      this.#letRun(event, verdict);
      this.#reportCall(event, verdict, [], 'dry_run');
      return { kind: 'pass' };
    }
    if (!this.parts.undo.settles(this.#waive(event.call, verdict).enforced)) return this.#enforce(event, verdict, hook);
    // First, so that a keeper that dies halfway through the checkpoint refuses the call.
    hook.hold();
    return this.#checkpoint(event, verdict).then((softened) => {
      if (!hook.signal.aborted) return this.#enforce(event, softened, hook);
      this.#reportCall(event, verdict, []);
      this.#reportStopped(event.callId, CANCELLED);
      return { kind: 'deny', reason: CANCELLED };
    });
  }

  #checkpoint({ call, callId }: EventOf<'call'>, verdict: Verdict): Promise<Verdict> {
    const { memory } = this.#conversation;
    // Each of these nudges names its own checkpoint, so none is a repeat.
    memory.quiet = memory.quiet.filter(({ ruleId }) => !asksOf(verdict).some((hit) => hit.ruleId === ruleId));
    return this.parts.undo.soften(call, callId, verdict);
  }

  #enforce(event: EventOf<'call'>, verdict: Verdict, hook: HookRequest): Answer | Promise<Answer> {
    const { enforced, waived } = this.#waive(event.call, verdict);
    const { answer, nudged } = this.#conversation.answerCall(event, enforced);
    // A nudge that travels with the result counts as given.
    const carried = this.#conversation.memory.carried.findLast(({ callId }) => callId === event.callId);
    this.#reportCall(event, verdict, carried?.nudges.map(({ ruleId }) => ruleId) ?? nudged, waived);
    if (answer.kind === 'ask') return this.#ask(event, enforced, hook);
    if (answer.kind === 'pass') this.#letRun(event, verdict);
    else this.#reportStopped(event.callId);
    return answer;
  }

  result(event: EventOf<'result'>): Answer {
    const { recorder, reporter, requests } = this.parts;
    const { callId, error, durationMs } = event;
    this.#running = this.#running.filter((running) => running.event.callId !== callId);
    reporter.report(() => ({
      type: 'result',
      callId,
      outcome: error === undefined ? 'ok' : 'failed',
      error: error && recorder.text(error, 2000),
      durationMs,
    }));
    if (requests.hasOpen) requests.answeredInTerminal(this.#fingerprint({ ...event.call, cwd: '' }));
    return this.#conversation.answerResult(event).answer;
  }

  /** The CLI's own dialog stays on screen meanwhile, and the first answer wins. */
  async permissionRequest({ call }: EventOf<'permission_request'>, hook: HookRequest): Promise<Answer> {
    if (hook.payload.length > MAX_REVIEWED_BYTES) return { kind: 'pass' };
    hook.hold();
    // Without the folder, as the call itself may have changed it by the time its result comes.
    const fingerprint = this.#fingerprint({ ...call, cwd: '' });
    const resolution = await this.parts.requests.ask(this.#question(call, []), fingerprint, hook.signal);
    return resolution.runs ? { kind: 'grant' } : { kind: 'deny', reason: resolution.reason };
  }

  /** Once each, as a broken rule fails on every call. */
  reportError(message: string, ruleId?: string): void {
    const key = `${ruleId} ${message.slice(0, 200)}`;
    if (this.#reportedErrors.has(key)) return;
    if (this.#reportedErrors.size > 1000) this.#reportedErrors.clear();
    this.#reportedErrors.add(key);
    this.parts.reporter.report({ type: 'guard_error', message: this.parts.recorder.text(message, 1000), ruleId });
  }

  #letRun(event: EventOf<'call'>, verdict: Verdict): void {
    this.#running = [...this.#running.slice(-REMEMBERED_CALLS), { event, verdict }];
  }

  /** Claude Code announces a call again after tidying its input. That is no news unless another rule now fires. */
  #isRepeat({ call, callId }: EventOf<'call'>, { hits }: Verdict): boolean {
    const first = this.#running.find(({ event }) => event.callId === callId);
    if (
      !first ||
      first.event.call.tool !== call.tool ||
      this.#fingerprint(first.event.call) === this.#fingerprint(call)
    )
      return false;
    return (
      first.event.call.input.command === call.input.command &&
      hits.every(({ ruleId }) => first.verdict.hits.some((hit) => hit.ruleId === ruleId))
    );
  }

  /** Nothing lifts a block, and an approval never lifts a deny. */
  #waive(call: ToolCall, verdict: Verdict): { enforced: Verdict; waived?: ReportOf<'call'>['waived'] } {
    const without = (from: Verdict, action: Hit['action']): Verdict =>
      verdictOf(
        from.hits.filter((hit) => hit.action !== action),
        from.errors,
      );
    if (verdict.decision === 'deny' && this.#allowedDespiteDeny.has(this.#fingerprint(call))) {
      return { enforced: this.#waive(call, without(verdict, 'deny')).enforced, waived: 'allowed_by_owner' };
    }
    if (verdict.decision === 'ask' && isRememberable(asksOf(verdict)) && this.#approved.has(this.#fingerprint(call))) {
      return { enforced: without(verdict, 'ask'), waived: 'approved_earlier' };
    }
    return { enforced: verdict };
  }

  async #ask(event: EventOf<'call'>, verdict: Verdict, hook: HookRequest): Promise<Answer> {
    // Before anything else can fail: from here on, silence refuses the call.
    hook.hold();
    const fingerprint = this.#fingerprint(event.call);
    const resolution = await this.#resolve(event, asksOf(verdict), fingerprint, hook);
    if (!resolution.runs) {
      this.#reportStopped(event.callId, resolution.reason);
      return { kind: 'deny', reason: resolution.reason };
    }
    if (resolution.remember) this.#approved.add(fingerprint);
    // Only now, as the work may have changed during the wait.
    const approved = verdict.hits.some((hit) => this.parts.undo.covers(hit))
      ? await this.#checkpoint(event, verdict)
      : verdict;
    this.#letRun(event, approved);
    return this.#conversation.release(event, approved).answer;
  }

  #resolve(
    { call, callId }: EventOf<'call'>,
    asks: Hit[],
    fingerprint: string,
    hook: HookRequest,
  ): Resolution | Promise<Resolution> {
    const { refusal, aptPackages } = systemChangeOf(asks);
    if (refusal) return { runs: false, reason: refusal };
    if (hook.payload.length > MAX_REVIEWED_BYTES) {
      return {
        runs: false,
        reason: 'agent-guard: this call needs approval, but at over 1 MB nobody can review it. Split it.',
      };
    }
    const question = {
      ...this.#question(call, asks),
      callId,
      ...(aptPackages && { aptPackages, decidedBy: 'owners' as const }),
    };
    return this.parts.requests.ask(question, fingerprint, hook.signal);
  }

  #question(call: ToolCall, asks: Hit[]): Question {
    const { recorder, adapter } = this.parts;
    return {
      call: recorder.wholeCall(call),
      hits: recorder.hits(asks),
      decidedBy: DECIDERS.findLast((decider) => asks.some((hit) => hit.decidedBy === decider)) ?? 'person',
      // An approval is bound to a folder, which must then be known.
      rememberable: asks.length > 0 && isRememberable(asks) && adapter.reportsFolder,
      folderKnown: adapter.reportsFolder,
    };
  }

  /** Keyed, so that a stored fingerprint gives no way to guess a password in the command. */
  #fingerprint({ tool, input, cwd }: ToolCall): string {
    // A model words its description of a command differently each time.
    const what = tool === 'Bash' ? { ...input, description: '' } : input;
    return createHmac('sha256', this.#key)
      .update(sortedJson([tool, what, cwd]))
      .digest('hex');
  }

  #reportCall(
    { call, callId }: EventOf<'call'>,
    { decision, hits }: Verdict,
    nudged: string[],
    waived?: ReportOf<'call'>['waived'],
  ): void {
    const { recorder, reporter } = this.parts;
    reporter.report(() => ({
      type: 'call',
      callId,
      call: recorder.call(call),
      fingerprint: decision === 'deny' ? this.#fingerprint(call) : undefined,
      decision,
      hits: recorder.hits(hits, nudged),
      waived,
    }));
  }

  #reportStopped(callId: string, reason?: string): void {
    const { recorder, reporter } = this.parts;
    reporter.report({ type: 'result', callId, outcome: 'stopped', error: reason && recorder.text(reason, 2000) });
  }
}

function asksOf({ hits }: Verdict): Hit[] {
  return hits.filter((hit) => hit.action === 'ask');
}

function isRememberable(asks: Hit[]): boolean {
  return asks.every(({ findings }) => findings.every((finding) => !finding.situational && !finding.systemChange));
}
