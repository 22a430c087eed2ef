import { randomUUID } from 'node:crypto';
import type { ToKeeper } from '../protocol/keeper';
import type { ApprovalRequest, RequestOutcome } from '../protocol/reports';
import type { Link } from './link';
import type { Reporter } from './reporter';
import type { Status } from './status';

const MAX_OPEN = 20;
const NO_RETRY = 'Do not retry it or work around it. Go on with what you can, and say what still needs approval.';

export type Question = Omit<ApprovalRequest, 'requestId' | 'expiresAt'>;
export type Resolution = { runs: true; remember: boolean } | { runs: false; reason: string };
export type Approval = Extract<ToKeeper, { type: 'decision' }>;

export const refusal = (reason: string): Resolution => ({ runs: false, reason: `agent-guard: ${reason}` });

/** What one kind of request does that the others do not. */
export interface HoldOptions {
  /** Resolves when what was approved is done. The request stays open until then, but needs nobody. */
  onApproved(approval: Approval): Resolution | Promise<Resolution>;
  cancelled: AbortSignal;
}

export interface Hold {
  resolution: Promise<Resolution>;
  close(outcome: RequestOutcome, resolution: Resolution): void;
}

interface OpenHold extends Pick<Hold, 'close'>, Pick<HoldOptions, 'onApproved'> {
  timer: NodeJS.Timeout;
  isApproved: boolean;
}

/** The queue of requests that wait for a person. Only a decision from the console approves one. */
export class Holds {
  readonly #open = new Map<string, OpenHold>();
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
    link.on('connected', () => link.send({ type: 'holding', requestIds: [...this.#open.keys()] }));
    link.on('person_returned', attended).on('input', attended).on('decision', attended);
    link.on('decision', (decision) => void this.#decide(decision));
  }

  get hasOpen(): boolean {
    return this.#open.size > 0;
  }

  open(question: Question, { onApproved, cancelled }: HoldOptions): Hold {
    const refused = (reason: string): Hold => ({ resolution: Promise.resolve(refusal(reason)), close: () => {} });
    if (this.#open.size >= MAX_OPEN)
      return refused(`${MAX_OPEN} calls are already waiting for approval. Wait for those first.`);
    const requestId = randomUUID();
    this.reporter.report({ type: 'request', request: { ...question, requestId, expiresAt: Date.now() + this.waitMs } });
    if (this.#unattended) {
      this.reporter.report({ type: 'request_closed', requestId, outcome: 'refused' });
      return refused(`this call needs approval, and nobody answered the last request, so it did not run. ${NO_RETRY}`);
    }

    let resolve: (resolution: Resolution) => void;
    const resolution = new Promise<Resolution>((settle) => {
      resolve = settle;
    });
    const close: Hold['close'] = (outcome, result) => {
      if (!this.#open.delete(requestId)) return;
      clearTimeout(timer);
      this.reporter.report({ type: 'request_closed', requestId, outcome });
      this.#showHeld();
      resolve(result);
    };
    const timer = setTimeout(() => {
      this.#unattended = true;
      close('expired', refusal(`this call needs approval, and nobody answered, so it did not run. ${NO_RETRY}`));
    }, this.waitMs);
    this.#open.set(requestId, { close, onApproved, timer, isApproved: false });
    this.#showHeld();
    cancelled.addEventListener('abort', () => {
      // A CLI drops its hook when the person interrupts the turn, and sends no event to say so.
      if (this.#open.has(requestId)) this.status.endTurn();
      close('withdrawn', refusal('the call was cancelled.'));
    });
    return { resolution, close };
  }

  #showHeld(): void {
    this.status.setHeld([...this.#open.values()].filter((hold) => !hold.isApproved).length);
  }

  async #decide(decision: Approval): Promise<void> {
    const { requestId, approved, by, note } = decision;
    const hold = this.#open.get(requestId);
    if (!hold || hold.isApproved) return;
    if (!approved) {
      const advice = note ? `Their note: ${note}` : 'Do not retry it or work around it.';
      return hold.close('rejected', refusal(`${by} rejected this call, so it did not run. ${advice}`));
    }
    hold.isApproved = true;
    clearTimeout(hold.timer);
    const done = hold.onApproved(decision);
    this.#showHeld();
    hold.close('approved', await done);
  }
}
