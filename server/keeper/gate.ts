import type { AgentAdapter, Answer } from '@/guard/agents/adapter';
import { judge, type Policy } from '@/guard/engine';
import { Conversation, withNudges } from '@/guard/hook/answers';
import type { HookRequest } from '@/guard/hook/serve';
import { readCall } from '@/guard/reader';
import { digestOf } from '@/guard/scripts/findings';
import type { Verdict } from '@/guard/types';
import type { World } from '@/guard/world';
import type { CallLog, EventOf } from './call-log';
import { asksOf, type Decision, decide, MAX_REVIEWED_BYTES, type RequestKind, type Saved } from './decide';
import type { SessionWarden } from './git/warden';
import type { NetworkGate } from './network/network-gate';
import type { Notices } from './notices';
import { RepeatedCalls } from './repeated-calls';
import type { Requests } from './requests';
import type { Rewind } from './rewind/rewind';
import { fingerprintOf, scriptsOf, type Waivers } from './waivers';

const CANCELLED = 'agent-guard: the call was cancelled while its checkpoint was being saved.';
const SCRIPT_CHANGED = 'agent-guard: a script that this call runs changed while it waited for approval. Run it again.';

export interface GateParts {
  adapter: AgentAdapter;
  policy: Policy;
  world: World;
  dryRun: boolean;
  /** Absent where the project has no git host. */
  git?: SessionWarden;
  log: CallLog;
  /** Absent where the session has the machine's network. */
  network?: NetworkGate;
  notices: Notices;
  requests: Requests;
  rewind: Rewind;
  waivers: Waivers;
}

/** Takes a tool call through its steps: the rules' verdict, a checkpoint, the decision, and perhaps a person. */
export class Gate {
  readonly #conversation: Conversation;
  readonly #repeats = new RepeatedCalls();

  constructor(private readonly parts: GateParts) {
    this.#conversation = new Conversation(parts.adapter.nudgesOn);
  }

  async call(event: EventOf<'call'>, hook: HookRequest): Promise<Answer> {
    const { policy, world, dryRun, log, network, rewind, waivers } = this.parts;
    const verdict = judge(event.call, policy, world);
    for (const error of verdict.errors) log.fault(error.message, error.ruleId);
    if (this.#repeats.isRepeat(event, verdict)) return { kind: 'pass' };

    const state = { dryRun, payloadBytes: hook.payload.length, ...waivers.of(event.call, verdict.hits) };
    const unsaved = decide(verdict, state);
    if (unsaved.step === 'refuse') return this.#carryOut(event, unsaved, hook);
    // Before anything else can fail: from here on, silence refuses the call.
    if (unsaved.step === 'ask') hook.hold();
    let checkpoint = await rewind.beforeCall(event);
    if (network?.asksAbout(event) && decide(verdict, { ...state, checkpoint }).step === 'run') {
      hook.hold();
      rewind.cancelCall(event);
      const reason = await network.askBefore(event, hook.signal);
      if (reason) return this.#carryOut(event, { ...unsaved, step: 'refuse', reason }, hook);
      checkpoint = await rewind.beforeCall(event);
    }
    const decision = decide(verdict, { ...state, checkpoint });
    if (!hook.signal.aborted) return this.#carryOut(event, decision, hook, checkpoint);
    return this.#carryOut(event, { ...decision, step: 'refuse', reason: CANCELLED }, hook);
  }

  async result(event: EventOf<'result'>): Promise<Answer> {
    const { git, log, network, notices, requests, rewind } = this.parts;
    git?.approved.ended(event.callId);
    network?.announced.end(event.callId);
    this.#repeats.ended(event);
    log.ended(event);
    if (requests.hasOpen) requests.answeredInTerminal(event.call);
    await rewind.afterCall(event);
    return withNudges(this.#conversation.answerResult(event).answer, notices.take());
  }

  /** The CLI's own dialog stays on screen meanwhile, and the first answer wins. */
  async permissionRequest({ call }: EventOf<'permission_request'>, hook: HookRequest): Promise<Answer> {
    if (hook.payload.length > MAX_REVIEWED_BYTES) return { kind: 'pass' };
    hook.hold();
    const resolution = await this.parts.requests.ask({ kind: 'cli_prompt' }, { call, asks: [] }, hook.signal);
    return resolution.runs ? { kind: 'grant' } : { kind: 'deny', reason: resolution.reason };
  }

  #carryOut(
    event: EventOf<'call'>,
    decision: Decision,
    hook: HookRequest,
    checkpoint?: Saved,
  ): Answer | Promise<Answer> {
    const { log, rewind } = this.parts;
    const { answer, nudged, deferred } = this.#conversation.answerCall(event, decision.enforced);
    if (decision.step === 'run') {
      log.judged(event, decision, deferred ?? nudged, checkpoint);
      this.#letRun(event, decision.verdict, { isApproved: decision.waived === 'approved_earlier' });
      return answer;
    }
    log.judged(event, decision, []);
    rewind.cancelCall(event);
    if (decision.step === 'ask') return this.#ask(event, decision.request, decision.enforced, hook);
    log.stopped(event.callId, decision.reason);
    return decision.reason ? { kind: 'deny', reason: decision.reason } : answer;
  }

  async #ask(event: EventOf<'call'>, request: RequestKind, verdict: Verdict, hook: HookRequest): Promise<Answer> {
    const { git, log, requests, rewind, waivers } = this.parts;
    const { call, callId } = event;
    const commits = await git?.commitsOf(call);
    const resolution = await requests.ask(request, { call, callId, asks: asksOf(verdict), commits }, hook.signal);
    if (!resolution.runs) {
      log.stopped(callId, resolution.reason);
      return { kind: 'deny', reason: resolution.reason };
    }
    const approved = scriptsOf(verdict.hits);
    if (approved && approved !== digestOf(readCall(call, this.parts.world))) {
      log.stopped(callId, SCRIPT_CHANGED);
      return { kind: 'deny', reason: SCRIPT_CHANGED };
    }
    if (resolution.remember) waivers.approve(fingerprintOf(call, verdict.hits));
    // Again, as the work may have changed during the wait.
    log.checkpointed(callId, await rewind.beforeCall(event));
    this.#letRun(event, verdict, { isApproved: true });
    return this.#conversation.release(event, verdict).answer;
  }

  #letRun(event: EventOf<'call'>, verdict: Verdict, approval: { isApproved: boolean }): void {
    this.#repeats.started(event, verdict);
    this.parts.network?.callRuns(event, approval);
    this.parts.git?.approved.started(event.callId, event.call, verdict.hits);
    const discardsWork = verdict.hits.some(({ findings }) => findings.some(({ loses }) => loses));
    this.parts.rewind.callRuns(event, { discardsWork });
  }
}
