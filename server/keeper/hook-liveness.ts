import type { HookEvent, Work } from '@/guard/agents/adapter';
import type { Pause } from './pause';
import type { Recorder } from './recorder';
import type { Reporter } from './reporter';

/** A call is in its transcript long before this many more have been made. */
const REMEMBERED_CALLS = 1000;
const CALLS_NAMED = 5;

export interface LivenessParts {
  reporter: Pick<Reporter, 'report'>;
  recorder: Pick<Recorder, 'call'>;
  pause: Pause;
}

/**
 * Pauses an agent that works without its hook, whose calls would run unchecked with no error anywhere.
 * Silence proves nothing, since thinking, a long call and an idle prompt are all silent. Only work that the CLI
 * itself has recorded, and that the hook should have reported, counts.
 */
export class HookLiveness {
  #heardAt = 0;
  #callIds: string[] = [];
  #silent = false;
  #paused = false;

  constructor(private readonly parts: LivenessParts) {}

  get hasHeard(): boolean {
    return this.#heardAt > 0;
  }

  heard(event: HookEvent): void {
    this.#heardAt = Date.now();
    if (event.kind === 'call') this.#callIds = [...this.#callIds.slice(-REMEMBERED_CALLS), event.callId];
    if (this.#paused) this.#setPaused(false);
    if (this.#silent) this.parts.reporter.report({ type: 'guard_silent', silent: false });
    this.#silent = false;
  }

  /** The CLI is ready, but its hook has not said so. Nothing needs pausing: the prompt is held back. */
  missedStart(): void {
    if (!this.#silent) this.#raise('The agent started without calling its hook, so its prompt was not sent.');
  }

  check(work: Work[]): void {
    const unreported = work.filter((each) => this.#isUnreported(each));
    if (unreported.length === 0) return;
    if (!this.#paused) this.#setPaused(true);
    const calls = unreported.flatMap(({ call }) => (call ? this.parts.recorder.call(call).summary : []));
    const more = calls.length > CALLS_NAMED ? [`and ${calls.length - CALLS_NAMED} more`] : [];
    const named = calls.length > 0 ? ['This ran unchecked:', ...calls.slice(0, CALLS_NAMED), ...more] : [];
    this.#raise(['The agent was paused, because it worked without calling its hook.', ...named].join('\n'));
  }

  #isUnreported({ at, call, callId }: Work): boolean {
    if (!call) return !this.hasHeard;
    return this.#heardAt < at && !(callId && this.#callIds.includes(callId));
  }

  #setPaused(paused: boolean): void {
    this.#paused = paused;
    this.parts.pause.set('hook', paused);
  }

  #raise(reason: string): void {
    this.#silent = true;
    this.parts.reporter.report({ type: 'guard_silent', silent: true, reason });
  }
}
