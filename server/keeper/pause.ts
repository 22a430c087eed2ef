import type { Status } from './status';

/** Keeps the agent's processes stopped for as long as any reason holds. */
export class Pause {
  readonly #reasons = new Set<string>();

  constructor(
    private readonly status: Pick<Status, 'setPaused'>,
    private readonly signalAgent: (signal: 'SIGSTOP' | 'SIGCONT') => void,
  ) {}

  set(reason: 'hook' | 'limit' | 'budget', holds: boolean): void {
    if (holds) this.#reasons.add(reason);
    else this.#reasons.delete(reason);
    const isPaused = this.#reasons.size > 0;
    this.signalAgent(isPaused ? 'SIGSTOP' : 'SIGCONT');
    this.status.setPaused(isPaused);
  }
}
