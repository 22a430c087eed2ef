import { setTimeout as sleep } from 'node:timers/promises';
import type { Report } from '../protocol/reports';
import type { Journal } from './journal';
import type { Link } from './link';

function isRoutine(report: Report): boolean {
  if (report.type === 'call') return report.decision === 'allow' || report.decision === 'nudge';
  if (report.type === 'state') return report.state !== 'needs_you';
  return ['result', 'screen', 'checkpoint_added', 'call_changed', 'prompt_checkpoint', 'model_usage'].includes(
    report.type,
  );
}

/** Journals reports in order, and sends each batch until the console has stored it. */
export class Reporter {
  readonly #unwritten: { at: number; build: () => Report }[] = [];
  #markStored?: () => void;
  #gathering?: NodeJS.Timeout;
  /** How long routine reports wait for company. The console sets it, by how busy it is. */
  #gatherMs = 0;
  /** Someone is waiting for a report that has not been stored yet. */
  #urgent = false;

  constructor(
    private readonly journal: Journal,
    private readonly link: Link,
  ) {
    link.on('connected', () => {
      this.#markStored = undefined;
      this.#urgent = true;
      this.#schedule();
    });
    link.on('stored', ({ gatherMs }) => {
      this.#markStored?.();
      this.#markStored = undefined;
      this.#gatherMs = gatherMs;
      this.#schedule();
    });
  }

  /** Given a function, the report is built after the hook has been answered: redaction stays off that path. */
  report(report: Report | (() => Report)): void {
    if (this.#unwritten.length === 0) setImmediate(() => this.#write());
    this.#unwritten.push({ at: Date.now(), build: typeof report === 'function' ? report : () => report });
  }

  /** Journals all that has been reported, and says whether some of it is only in memory, as the disk is full. */
  flush(): { inMemory: boolean } {
    this.#write();
    return { inMemory: this.journal.hasOverflow };
  }

  /** Gives the console a moment to store the journal. It will read the rest from the file, but not from memory. */
  async drain(timeoutMs: number): Promise<void> {
    const deadline = performance.now() + timeoutMs;
    const isWorthWaiting = (): boolean => this.link.isConnected && performance.now() < deadline;
    while (this.journal.hasOverflow || (!this.journal.isEmpty && isWorthWaiting())) await sleep(20);
  }

  #write(): void {
    for (const { at, build } of this.#unwritten.splice(0)) {
      const report = build();
      const routine = isRoutine(report);
      this.journal.append(report, { at, routine });
      this.#urgent ||= !routine;
    }
    this.#schedule();
  }

  #schedule(): void {
    if (this.journal.isEmpty) this.#urgent = false;
    else if (this.#urgent || this.journal.hasFullBatch) this.#send();
    else this.#gathering ??= setTimeout(() => this.#send(), this.#gatherMs);
  }

  #send(): void {
    clearTimeout(this.#gathering);
    this.#gathering = undefined;
    if (this.#markStored || this.journal.isEmpty || !this.link.isConnected) return;
    const { lines, stored } = this.journal.nextBatch();
    this.#markStored = stored;
    this.link.send({ type: 'reports', lines });
  }
}
