import type { Suggestion } from '@/common/analytics';
import { RECENT_CALLS } from '@/common/limits';
import { queryKeys } from '@/common/query-keys';
import type { App } from '../app';
import { sourceOf, startJob } from '../history/start-job';
import { currentPolicy } from '../policy/revisions';
import { removedRules } from '../rule-health/library';
import { rollUp } from '../rule-health/roll-up';
import type { SuggestionsView } from './schemas';

/** A result stands for this many times as long as it took, which bounds the share of a core that searching takes. */
const REST_FACTOR = 10;

/** The latest suggestions. They are searched for only while someone is looking. */
export class SuggestionSearch {
  found: Suggestion[] = [];
  calls = 0;
  state: SuggestionsView['state'] = 'done';
  #freshUntil = 0;
  #outdated = false;

  outdate(): void {
    this.#outdated = true;
  }

  /** For rules that have been saved: removing one again must not bring back the suggestion. */
  forget(rules: { id: string }[]): void {
    const ids = new Set(rules.map(({ id }) => id));
    this.found = this.found.filter(({ rule }) => !ids.has(rule.id));
    this.outdate();
  }

  refresh(app: App): void {
    if (this.state === 'searching' || (!this.#outdated && performance.now() < this.#freshUntil)) return;
    this.state = 'searching';
    this.#outdated = false;
    void this.#search(app);
  }

  async #search(app: App): Promise<void> {
    const start = performance.now();
    try {
      const policy = await currentPolicy(app.db);
      await rollUp(app.db);
      const input = { source: sourceOf(app, RECENT_CALLS), policy, removed: await removedRules(app.db) };
      Object.assign(this, await startJob('suggest', input).result, { state: 'done' });
    } catch (error) {
      app.log.error({ err: error }, 'the search for suggestions failed');
      this.state = 'failed';
    }
    this.#freshUntil = performance.now() + REST_FACTOR * (performance.now() - start);
    app.live.publish([queryKeys.history]);
  }
}
