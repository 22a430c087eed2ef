import { COUNTERS, type Counter, type Counts, DAY_MS } from '@/common/analytics';

/** A rough figure for English text. */
const CHARACTERS_PER_TOKEN = 4;

export interface RuleDay extends Counts {
  ruleId: string;
  /** Days since 1970, in UTC. */
  day: number;
}

export interface NudgeGiven {
  session: string;
  ruleId: string;
  repeated: boolean;
}

export function dayOf(time: number): number {
  return Math.floor(time / DAY_MS);
}

export function noCounts(): Counts {
  return Object.fromEntries(COUNTERS.map((counter) => [counter, 0])) as Counts;
}

/** Counts what rules did, by day. */
export class Tally {
  readonly lastHits = new Map<string, number>();
  readonly #days = new Map<string, RuleDay>();
  readonly #given = new Map<string, NudgeGiven>();

  /** `given` is what an earlier tally saw of the same sessions. */
  constructor(given: NudgeGiven[] = []) {
    for (const nudge of given) this.#given.set(`${nudge.ruleId} ${nudge.session}`, nudge);
  }

  get days(): RuleDay[] {
    return [...this.#days.values()];
  }

  get given(): NudgeGiven[] {
    return [...this.#given.values()];
  }

  count(ruleId: string, at: number, counter: Counter, amount = 1): void {
    const day = dayOf(at);
    const key = `${ruleId} ${day}`;
    const counts = this.#days.get(key) ?? { ruleId, day, ...noCounts() };
    counts[counter] += amount;
    this.#days.set(key, counts);
  }

  hit(ruleId: string, at: number): void {
    this.count(ruleId, at, 'hits');
    this.lastHits.set(ruleId, Math.max(at, this.lastHits.get(ruleId) ?? 0));
  }

  /** A nudge fired. `message` is what the agent was told, unless it had heard it lately. */
  nudge(ruleId: string, session: string, at: number, message: string | undefined): void {
    const key = `${ruleId} ${session}`;
    const given = this.#given.get(key);
    if (message !== undefined) {
      this.count(ruleId, at, 'tokens', Math.ceil(`agent-guard (${ruleId}): ${message}`.length / CHARACTERS_PER_TOKEN));
    }
    if (given ? given.repeated : message === undefined) return;
    this.count(ruleId, at, given ? 'repeated' : 'nudged');
    this.#given.set(key, { session, ruleId, repeated: given !== undefined });
  }
}
