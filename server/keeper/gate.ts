import { DECIDERS } from '@/common/actions';
import type { AgentAdapter, Answer } from '@/guard/agents/adapter';
import { judge, type Policy } from '@/guard/engine';
import { Conversation } from '@/guard/hook/answers';
import type { HookRequest } from '@/guard/hook/serve';
import type { Hit, ToolCall, Verdict } from '@/guard/types';
import type { World } from '@/guard/world';
import type { CallLog, EventOf } from './call-log';
import type { Recorder } from './recorder';
import type { Question, Requests, Resolution } from './requests';
import { systemChangeOf } from './system-changes';
import type { Undo } from './undo';
import { asksOf, fingerprintOf, isRememberable, type Waivers } from './waivers';

/** More than anyone can review. */
const MAX_REVIEWED_BYTES = 1024 * 1024;
const REMEMBERED_CALLS = 8;
const CANCELLED = 'agent-guard: the call was cancelled while its checkpoint was being saved.';

export interface GateParts {
  adapter: AgentAdapter;
  policy: Policy;
  world: World;
  dryRun: boolean;
  log: CallLog;
  recorder: Recorder;
  requests: Requests;
  undo: Undo;
  waivers: Waivers;
}

/** Decides whether a tool call runs: the engine's verdict, then what people have said about this exact call. */
export class Gate {
  readonly #conversation: Conversation;
  #running: { event: EventOf<'call'>; verdict: Verdict }[] = [];

  constructor(private readonly parts: GateParts) {
    this.#conversation = new Conversation(parts.adapter.nudgesOn);
  }

  call(event: EventOf<'call'>, hook: HookRequest): Answer | Promise<Answer> {
    const { policy, world, dryRun, log, undo, waivers } = this.parts;
    const verdict = judge(event.call, policy, world);
    for (const error of verdict.errors) log.fault(error.message, error.ruleId);

    if (this.#isRepeat(event, verdict)) return { kind: 'pass' };
    if (dryRun) {
      this.#letRun(event, verdict);
      log.judged(event, verdict, [], 'dry_run');
      return { kind: 'pass' };
    }
    if (!undo.settles(waivers.apply(event.call, verdict).enforced)) return this.#enforce(event, verdict, hook);
    // First, so that a keeper that dies halfway through the checkpoint refuses the call.
    hook.hold();
    return this.#checkpoint(event, verdict).then((softened) => {
      if (!hook.signal.aborted) return this.#enforce(event, softened, hook);
      log.judged(event, verdict, []);
      log.stopped(event.callId, CANCELLED);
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
    const { log, waivers } = this.parts;
    const { enforced, waived } = waivers.apply(event.call, verdict);
    const { answer, nudged } = this.#conversation.answerCall(event, enforced);
    // A nudge that travels with the result counts as given.
    const carried = this.#conversation.memory.carried.findLast(({ callId }) => callId === event.callId);
    log.judged(event, verdict, carried?.nudges.map(({ ruleId }) => ruleId) ?? nudged, waived);
    if (answer.kind === 'ask') return this.#ask(event, enforced, hook);
    if (answer.kind === 'pass') this.#letRun(event, verdict);
    else log.stopped(event.callId);
    return answer;
  }

  result(event: EventOf<'result'>): Answer {
    const { log, requests } = this.parts;
    this.#running = this.#running.filter((running) => running.event.callId !== event.callId);
    log.ended(event);
    if (requests.hasOpen) requests.answeredInTerminal(fingerprintOf({ ...event.call, cwd: '' }));
    return this.#conversation.answerResult(event).answer;
  }

  /** The CLI's own dialog stays on screen meanwhile, and the first answer wins. */
  async permissionRequest({ call }: EventOf<'permission_request'>, hook: HookRequest): Promise<Answer> {
    if (hook.payload.length > MAX_REVIEWED_BYTES) return { kind: 'pass' };
    hook.hold();
    // Without the folder, as the call itself may have changed it by the time its result comes.
    const fingerprint = fingerprintOf({ ...call, cwd: '' });
    const resolution = await this.parts.requests.ask(this.#question(call, []), fingerprint, hook.signal);
    return resolution.runs ? { kind: 'grant' } : { kind: 'deny', reason: resolution.reason };
  }

  #letRun(event: EventOf<'call'>, verdict: Verdict): void {
    this.#running = [...this.#running.slice(-REMEMBERED_CALLS), { event, verdict }];
  }

  /** Claude Code announces a call again after tidying its input. That is no news unless another rule now fires. */
  #isRepeat({ call, callId }: EventOf<'call'>, { hits }: Verdict): boolean {
    const first = this.#running.find(({ event }) => event.callId === callId);
    if (!first || first.event.call.tool !== call.tool || fingerprintOf(first.event.call) === fingerprintOf(call))
      return false;
    return (
      first.event.call.input.command === call.input.command &&
      hits.every(({ ruleId }) => first.verdict.hits.some((hit) => hit.ruleId === ruleId))
    );
  }

  async #ask(event: EventOf<'call'>, verdict: Verdict, hook: HookRequest): Promise<Answer> {
    // Before anything else can fail: from here on, silence refuses the call.
    hook.hold();
    const { log, undo, waivers } = this.parts;
    const fingerprint = fingerprintOf(event.call);
    const resolution = await this.#resolve(event, asksOf(verdict), fingerprint, hook);
    if (!resolution.runs) {
      log.stopped(event.callId, resolution.reason);
      return { kind: 'deny', reason: resolution.reason };
    }
    if (resolution.remember) waivers.approve(fingerprint);
    // Only now, as the work may have changed during the wait.
    const approved = verdict.hits.some((hit) => undo.covers(hit)) ? await this.#checkpoint(event, verdict) : verdict;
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
}
