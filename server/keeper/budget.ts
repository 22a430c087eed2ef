import { setTimeout } from 'node:timers/promises';
import { roundUsd } from '@/common/usage';
import { costOf, ownersRates, type Rates } from '../prices/cost';
import type { BudgetState, BudgetUse } from '../protocol/budgets';
import type { ModelUsage } from '../protocol/models';
import type { Pause } from './pause';
import type { Reporter } from './reporter';

const CHECK_MS = 250;
/** An agent that wakes may find that its request has timed out. It drops that one before the model is paid for it. */
const WAKE_MS = 1000;

export interface BudgetParts {
  pause: Pick<Pause, 'set'>;
  reporter: Pick<Reporter, 'report'>;
  lookUpRates(provider: string, model: string): Promise<Rates | undefined>;
}

/** Makes model requests wait while a budget is used up. */
export class Budget {
  #state: BudgetState;
  /** The requests that came after those which the console has counted. */
  readonly #uncounted: ModelUsage[] = [];
  #waiting?: Promise<void>;

  constructor(
    state: BudgetState | undefined,
    private readonly parts: BudgetParts,
  ) {
    this.#state = state ?? { requests: 0, spentUsd: 0, prices: [] };
  }

  update(state: BudgetState): void {
    if (state.requests < this.#state.requests) return;
    this.#uncounted.splice(0, state.requests - this.#state.requests);
    this.#state = state;
  }

  add(usage: ModelUsage): void {
    this.#uncounted.push(usage);
    // Looks the price up now, so that the next request need not wait for it. That request reports a failure.
    this.#usedUp().catch(() => {});
  }

  /** Resolves once a request may go. */
  admit(): Promise<void> {
    this.#waiting ??= this.#waitForRoom().finally(() => {
      this.#waiting = undefined;
    });
    return this.#waiting;
  }

  /** Each CLI gives up on a silent model in the end. A paused one cannot, and at worst tries once more when it wakes. */
  async #waitForRoom(): Promise<void> {
    const { pause, reporter } = this.parts;
    let reported: BudgetUse | undefined;
    try {
      for (let budget = await this.#usedUp(); budget; budget = await this.#usedUp()) {
        if (!reported) pause.set('budget', true);
        if (budget.scope !== reported?.scope || budget.usd !== reported.usd)
          reporter.report({ type: 'budget_used_up', budget });
        reported = budget;
        await setTimeout(CHECK_MS);
      }
    } finally {
      if (reported) {
        reporter.report({ type: 'budget_cleared' });
        pause.set('budget', false);
        await setTimeout(WAKE_MS);
      }
    }
  }

  async #usedUp(): Promise<BudgetUse | undefined> {
    const { sessionUsd, usedUp, prices } = this.#state;
    if (usedUp && Date.now() < usedUp.until) return usedUp.budget;
    if (sessionUsd === undefined) return undefined;
    let { spentUsd } = this.#state;
    for (const usage of [...this.#uncounted]) {
      const rates = ownersRates(prices, usage.model) ?? (await this.parts.lookUpRates(usage.provider, usage.model));
      if (rates) spentUsd = roundUsd(spentUsd + costOf(usage, rates));
    }
    return spentUsd >= sessionUsd ? { scope: 'session', usd: sessionUsd, spentUsd } : undefined;
  }
}
