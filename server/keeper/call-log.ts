import type { HookEvent } from '@/guard/agents/adapter';
import type { Verdict } from '@/guard/types';
import type { ReportOf } from '../protocol/reports';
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
    { call, callId }: EventOf<'call'>,
    { decision, hits }: Verdict,
    nudged: string[],
    waived?: ReportOf<'call'>['waived'],
  ): void {
    this.reporter.report(() => ({
      type: 'call',
      callId,
      call: this.recorder.call(call),
      fingerprint: decision === 'deny' ? fingerprintOf(call) : undefined,
      decision,
      hits: this.recorder.hits(hits, nudged),
      waived,
    }));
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
}
