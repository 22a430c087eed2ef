import { CHECKPOINT_LIMITS } from '@/common/checkpoints';
import type { FileLock } from '@/guard/checkpoints/lock';
import type { ToolCall } from '@/guard/types';
import { callsLockOf } from '../../workspace/checkpoints/coordination';

/** A CLI that reports no result for a call leaves it here until the turn ends. */
const MAX_CALLS = 200;

export interface RunningCall {
  callId: string;
  call: ToolCall;
  /** Its checkpoint. */
  before?: string;
  /** Another call has changed files since this one began. */
  overlapped: boolean;
  /** Its result has come, and what it did is about to be saved. */
  hasEnded?: boolean;
  /** It ran `agent-guard undo`. */
  restored?: boolean;
}

/** The calls that may be writing now. While there is one, no restore can begin; during a restore, none can. */
export class RunningCalls {
  readonly #calls: RunningCall[] = [];
  #lock?: FileLock;

  constructor(private readonly store: string) {}

  get all(): readonly RunningCall[] {
    return this.#calls;
  }

  async start(callId: string, call: ToolCall): Promise<RunningCall> {
    const running = { callId, call, overlapped: false };
    this.#calls.push(running);
    if (this.#calls.length > MAX_CALLS) this.#calls.shift();
    try {
      this.#lock ??= callsLockOf(this.store);
      await this.#lock.take(CHECKPOINT_LIMITS.waitSeconds * 1000);
    } catch {
      // The store cannot be opened, which the save that follows reports.
    }
    this.#releaseIfIdle();
    return running;
  }

  /** Where a CLI gives no ids, identical calls share one. */
  latest(callId: string): RunningCall | undefined {
    return this.#calls.findLast((each) => each.callId === callId && !each.hasEnded);
  }

  end(running: RunningCall | undefined): void {
    if (running && this.#calls.includes(running)) this.#calls.splice(this.#calls.indexOf(running), 1);
    this.#releaseIfIdle();
  }

  #releaseIfIdle(): void {
    if (this.#calls.length === 0) this.#lock?.release();
  }
}
