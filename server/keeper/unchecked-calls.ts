import type { Answer, HookEvent } from '@/guard/agents/adapter';
import type { EventOf } from './call-log';
import type { Recorder } from './recorder';
import type { Reporter } from './reporter';

/** A call that runs in the background may report its result this many calls later. */
const REMEMBERED_CALLS = 5000;
const MAX_ID_LENGTH = 100;

/** What the guard knows of the calls with one id. Where a CLI gives no ids, identical calls share one. */
interface Known {
  running: number;
  refused: boolean;
}

/**
 * Reports every call that ran without the guard's leave. A result is the proof that a call ran, whatever became of
 * its hook: it may have been killed, or never started.
 */
export class UncheckedCalls {
  readonly #calls = new Map<string, Known>();
  /** Calls that were let run, and forgotten before their result came. */
  #forgotten = 0;

  constructor(
    private readonly recorder: Recorder,
    private readonly reporter: Pick<Reporter, 'report'>,
  ) {}

  /** Hears each event before it is handled. */
  received(event: HookEvent): void {
    if (event.kind !== 'result') return;
    const isNew = !this.#calls.has(keyOf(event));
    const known = this.#remember(event);
    if (known.running > 0) known.running -= 1;
    else if (known.refused) this.#report(event, 'despite_refusal', 'the agent reported its result');
    else if (isNew && this.#forgotten > 0) this.#forgotten -= 1;
    else if (isNew) this.#report(event, 'no_verdict', 'its hook did not reach the guard');
  }

  answered(event: HookEvent, answer: Answer): void {
    if (event.kind !== 'call') return;
    const known = this.#remember(event);
    if (answer.kind === 'pass') known.running += 1;
    else known.refused = true;
  }

  /** The shim let a call run unanswered. There is no event if its payload could not be read. */
  failedOpen(reason: string, event?: EventOf<'call'>): void {
    if (event) this.#remember(event).running += 1;
    this.#report(event, 'no_verdict', reason);
  }

  #remember(event: EventOf<'call' | 'result'>): Known {
    const key = keyOf(event);
    const known = this.#calls.get(key) ?? { running: 0, refused: false };
    // A map keeps its order, so the first is the one that was used longest ago.
    this.#calls.delete(key);
    this.#calls.set(key, known);
    for (const [oldest, { running }] of this.#calls) {
      if (this.#calls.size <= REMEMBERED_CALLS) break;
      this.#calls.delete(oldest);
      this.#forgotten += running;
    }
    return known;
  }

  #report(event: EventOf<'call' | 'result'> | undefined, how: 'no_verdict' | 'despite_refusal', reason: string): void {
    this.reporter.report(() => ({
      type: 'unchecked',
      how,
      reason: this.recorder.text(reason, 1000),
      ran: event && { callId: event.callId, call: this.recorder.call(event.call) },
    }));
  }
}

function keyOf({ callId }: EventOf<'call' | 'result'>): string {
  return callId.slice(0, MAX_ID_LENGTH);
}
