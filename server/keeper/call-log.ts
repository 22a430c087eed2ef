import type { HookEvent } from '@/guard/agents/adapter';
import type { ReportOf } from '../protocol/reports';
import type { Decision, Saved } from './decide';
import type { Recorder } from './recorder';
import type { Reporter } from './reporter';
import { fingerprintOf } from './waivers';

export type EventOf<Kind> = Extract<HookEvent, { kind: Kind }>;

/** Reports what became of each call, and the guard's own faults. */
export class CallLog {
  readonly #faults = new Set<string>();

  constructor(
    private readonly recorder: Recorder,
    private readonly reporter: Reporter,
  ) {}

  judged(
    { call, callId }: Pick<EventOf<'call'>, 'call' | 'callId'>,
    { verdict: { decision, hits }, waived }: Decision,
    nudged: string[],
    checkpoint?: Saved,
  ): void {
    this.reporter.report(() => ({
      type: 'call',
      callId,
      call: this.recorder.call(call),
      fingerprint: decision === 'deny' ? fingerprintOf(call, hits) : undefined,
      decision,
      hits: this.recorder.hits(hits, nudged),
      waived,
      ...this.#checkpointFields(checkpoint),
    }));
  }

  /** For a call that ran only after an approval. */
  checkpointed(callId: string, checkpoint: Saved | undefined): void {
    if (checkpoint) this.reporter.report({ type: 'call_checkpoint', callId, ...this.#checkpointFields(checkpoint) });
  }

  ended({ callId, outcome, error, durationMs }: Omit<ReportOf<'result'>, 'type'>): void {
    this.reporter.report(() => ({
      type: 'result',
      callId,
      outcome,
      error: error && this.recorder.text(error, 2000),
      durationMs,
    }));
  }

  stopped(callId: string, reason?: string): void {
    this.ended({ callId, outcome: 'stopped', error: reason });
  }

  /** Once each, as a broken rule fails on every call. */
  fault(message: string, ruleId?: string): void {
    const key = `${ruleId} ${message.slice(0, 200)}`;
    if (this.#faults.has(key)) return;
    if (this.#faults.size > 1000) this.#faults.clear();
    this.#faults.add(key);
    this.reporter.report({ type: 'guard_error', message: this.recorder.text(message, 1000), ruleId });
  }

  #checkpointFields(saved: Saved | undefined): Pick<ReportOf<'call'>, 'checkpoint' | 'noCheckpoint'> {
    if (!saved) return {};
    return 'id' in saved ? { checkpoint: saved.id } : { noCheckpoint: this.recorder.text(saved.failure, 300) };
  }
}
