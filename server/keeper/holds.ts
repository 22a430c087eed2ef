import { randomUUID } from 'node:crypto';
import type { ToKeeper } from '../protocol/keeper';
import type { ApprovalRequest, RequestOutcome } from '../protocol/reports';
import type { Link } from './link';
import type { Reporter } from './reporter';
import type { Status } from './status';

const MAX_OPEN = 20;
const OF_A_CALL = { subject: 'this call', fate: 'it did not run' };
const NO_RETRY = 'Do not retry it or work around it. Go on with what you can, and say what still needs approval.';

export type Question = Omit<ApprovalRequest, 'requestId' | 'expiresAt'>;
export type Resolution = { runs: true; remember: boolean } | { runs: false; reason: string; rejected?: true };
export type Approval = Extract<ToKeeper, { type: 'decision' }>;

export const refusal = (reason: string): Resolution => ({ runs: false, reason: `agent-guard: ${reason}` });

/** What one kind of request does that the others do not. */
export interface HoldOptions {
  /** Resolves when what was approved is done. The request stays open until then, but needs nobody. */
  onApproved(approval: Approval): Resolution | Promise<Resolution>;
  /** Of the call that waits. Without one, the agent goes on meanwhile. */
  cancelled?: AbortSignal;
  /** What the agent is told was held, and what became of it. */
  wording?: { subject: string; fate: string };
}

export interface Hold {
  resolution: Promise<Resolution>;
  close(outcome: RequestOutcome, resolution: Resolution): void;
  /** From now on, a call waits for it. */
  block(cancelled: AbortSignal): void;
}

interface OpenHold extends Pick<Hold, 'close'>, Required<Pick<HoldOptions, 'onApproved' | 'wording'>> {
  timer: NodeJS.Timeout;
  isApproved: boolean;
  isBlocking: boolean;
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

  /** Whether a call waits. */
  get hasOpen(): boolean {
    return [...this.#open.values()].some((hold) => hold.isBlocking);
  }

  get isUnattended(): boolean {
    return this.#unattended;
  }

  open(question: Question, { onApproved, cancelled, wording = OF_A_CALL }: HoldOptions): Hold {
    const { subject, fate } = wording;
    const refused = (reason: string): Hold => ({
      resolution: Promise.resolve(refusal(reason)),
      close: () => {},
      block: () => {},
    });
    if (this.#open.size >= MAX_OPEN)
      return refused(`${MAX_OPEN} calls are already waiting for approval. Wait for those first.`);
    const requestId = randomUUID();
    this.reporter.report({ type: 'request', request: { ...question, requestId, expiresAt: Date.now() + this.waitMs } });
    if (this.#unattended) {
      this.reporter.report({ type: 'request_closed', requestId, outcome: 'refused' });
      return refused(`${subject} needs approval, and nobody answered the last request, so ${fate}. ${NO_RETRY}`);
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
      close('expired', refusal(`${subject} needs approval, and nobody answered, so ${fate}. ${NO_RETRY}`));
    }, this.waitMs);
    const hold = { close, onApproved, wording, timer, isApproved: false, isBlocking: false };
    this.#open.set(requestId, hold);
    const withdraw = (): void => {
      // A CLI drops its hook when the person interrupts the turn, and sends no event to say so.
      if (this.#open.has(requestId)) this.status.endTurn();
      close('withdrawn', refusal('the call was cancelled.'));
    };
    const block: Hold['block'] = (signal) => {
      hold.isBlocking = true;
      this.#showHeld();
      if (signal.aborted) withdraw();
      else signal.addEventListener('abort', withdraw);
    };
    if (cancelled) block(cancelled);
    return { resolution, close, block };
  }

  #showHeld(): void {
    this.status.setHeld([...this.#open.values()].filter((hold) => hold.isBlocking && !hold.isApproved).length);
  }

  async #decide(decision: Approval): Promise<void> {
    const { requestId, approved, by, note } = decision;
    const hold = this.#open.get(requestId);
    if (!hold || hold.isApproved) return;
    if (!approved) {
      const advice = note ? `Their note: ${note}` : 'Do not retry it or work around it.';
      const reason = `agent-guard: ${by} rejected ${hold.wording.subject}, so ${hold.wording.fate}. ${advice}`;
      return hold.close('rejected', { runs: false, reason, rejected: true });
    }
    hold.isApproved = true;
    clearTimeout(hold.timer);
    const done = hold.onApproved(decision);
    this.#showHeld();
    hold.close('approved', await done);
  }
}
