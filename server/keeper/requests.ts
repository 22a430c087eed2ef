import { randomUUID } from 'node:crypto';
import type { ToKeeper } from '../protocol/keeper';
import type { ApprovalRequest, RequestOutcome } from '../protocol/reports';
import type { Link } from './link';
import type { Reporter } from './reporter';
import type { Status } from './status';

const MAX_OPEN = 20;
/** How long an approved install may take. */
const INSTALL_MS = 20 * 60 * 1000;
const NO_RETRY = 'Do not retry it or work around it. Go on with what you can, and say what still needs approval.';

export type Question = Omit<ApprovalRequest, 'requestId' | 'expiresAt'>;
export type Resolution = { runs: true; remember: boolean } | { runs: false; reason: string };

interface Hold {
  question: Question;
  fingerprint: string;
  timer: NodeJS.Timeout;
  /** Approved, and now waiting only for apt. */
  installing?: boolean;
  close(outcome: RequestOutcome, resolution: Resolution): void;
}

const refusal = (reason: string): Resolution => ({ runs: false, reason: `agent-guard: ${reason}` });

/** Calls that wait for a person. Only a decision from the console lets one run. */
export class Requests {
  readonly #holds = new Map<string, Hold>();
  /** A request has expired, and nobody has come back since. */
  #unattended = false;

  constructor(
    link: Link,
    private readonly reporter: Reporter,
    private readonly status: Status,
    private readonly waitMs: number,
  ) {
    const attended = (): void => {
      if (this.#unattended) reporter.report({ type: 'attended' });
      this.#unattended = false;
    };
    link.on('connected', () => link.send({ type: 'holding', requestIds: [...this.#holds.keys()] }));
    link.on('person_returned', attended).on('input', attended).on('decision', attended);
    link.on('decision', (decision) => this.#decide(decision));
    link.on('installed', ({ requestId, outcome }) => this.#holds.get(requestId)?.close('approved', refusal(outcome)));
  }

  get hasOpen(): boolean {
    return this.#holds.size > 0;
  }

  ask(question: Question, fingerprint: string, cancelled: AbortSignal): Promise<Resolution> {
    if (this.#holds.size >= MAX_OPEN) {
      return Promise.resolve(refusal(`${MAX_OPEN} calls are already waiting for approval. Wait for those first.`));
    }
    const requestId = randomUUID();
    this.reporter.report({ type: 'request', request: { ...question, requestId, expiresAt: Date.now() + this.waitMs } });
    if (this.#unattended) {
      this.reporter.report({ type: 'request_closed', requestId, outcome: 'refused' });
      return Promise.resolve(
        refusal(`this call needs approval, and nobody answered the last request, so it did not run. ${NO_RETRY}`),
      );
    }

    return new Promise((resolve) => {
      const hold: Hold = {
        question,
        fingerprint,
        timer: setTimeout(() => {
          this.#unattended = true;
          hold.close(
            'expired',
            refusal(`this call needs approval, and nobody answered, so it did not run. ${NO_RETRY}`),
          );
        }, this.waitMs),
        close: (outcome, resolution) => {
          if (!this.#holds.delete(requestId)) return;
          clearTimeout(hold.timer);
          this.reporter.report({ type: 'request_closed', requestId, outcome });
          this.#showHeld();
          resolve(resolution);
        },
      };
      this.#holds.set(requestId, hold);
      this.#showHeld();
      cancelled.addEventListener('abort', () => {
        // A CLI drops its hook when the person interrupts the turn, and sends no event to say so.
        if (this.#holds.has(requestId)) this.status.endTurn();
        hold.close('withdrawn', refusal('the call was cancelled.'));
      });
    });
  }

  /** A yes in the terminal leaves the hook waiting, so the CLI's own prompts are closed by what happens next. */
  answeredInTerminal(fingerprint?: string): void {
    for (const hold of this.#holds.values()) {
      if (hold.question.hits.length > 0 || (fingerprint && hold.fingerprint !== fingerprint)) continue;
      hold.close('answered_in_terminal', refusal('this was answered in the terminal.'));
    }
  }

  #showHeld(): void {
    this.status.setHeld([...this.#holds.values()].filter((hold) => !hold.installing).length);
  }

  #decide({ requestId, approved, by, note, remember }: Extract<ToKeeper, { type: 'decision' }>): void {
    const hold = this.#holds.get(requestId);
    if (!hold) return;
    if (!approved) {
      hold.close(
        'rejected',
        refusal(
          `${by} rejected this call, so it did not run. ${note ? `Their note: ${note}` : 'Do not retry it or work around it.'}`,
        ),
      );
    } else if (hold.question.aptPackages) {
      hold.installing = true;
      this.status.set('working', `Installing ${hold.question.aptPackages.join(', ')}`);
      this.#showHeld();
      clearTimeout(hold.timer);
      hold.timer = setTimeout(
        () =>
          hold.close(
            'approved',
            refusal('the install was approved, but has not finished. Check later whether the tool is there.'),
          ),
        INSTALL_MS,
      );
    } else {
      hold.close('approved', { runs: true, remember: remember && hold.question.rememberable });
    }
  }
}
