import {
  type BacktestReport,
  type BacktestSample,
  type CallGroup,
  NOISY_SHARE,
  type PastCall,
  VERDICT_CHANGES,
  type VerdictChange,
} from '@/common/analytics';
import { CONNECT_TOOL } from '@/common/policy/names';
import { MASK } from '../audit/redact';
import { compilePolicy, judge, verdictOf } from '../engine';
import { sortedJson } from '../json';
import type { CompiledRule } from '../rules/compile';
import type { ExpandedRule } from '../rules/schemas';
import { underOneLimit } from '../rules/search';
import type { Decision, GuardError, Hit } from '../types';
import type { World } from '../world';
import { Shortlist } from './shortlist';

const SAMPLES = 20;
const CALLS_AT_ONCE = 200;
const BATCH_MS = 500;
/** Of fewer calls, a single hit would already be noise. */
const CALLS_FOR_A_SHARE = 100;
const STRICTNESS: Record<Decision, number> = { allow: 0, nudge: 1, ask: 2, deny: 3, block: 3 };
/** No id holds a space, so a rule's saved form can be judged beside its draft, on one reading of the call. */
const SAVED = ' saved';

/** Two policies, split so that most calls need only the few rules that differ. */
export interface Comparison {
  differing: Shortlist;
  shared: Shortlist;
}

/** The hits of the rules that differ and, if there are any, of the others. */
interface Judged {
  call: PastCall;
  hits: Hit[];
  common: Hit[];
}

class Group {
  #calls = 0;
  readonly #sessions = new Set<string>();
  readonly #samples = new Map<string, BacktestSample>();

  add(sample: BacktestSample): void {
    this.#calls += 1;
    this.#sessions.add(sample.session);
    this.#samples.delete(sample.summary);
    this.#samples.set(sample.summary, sample);
    const [oldest = ''] = this.#samples.keys();
    if (this.#samples.size > SAMPLES) this.#samples.delete(oldest);
  }

  report(): CallGroup {
    return { calls: this.#calls, sessions: this.#sessions.size, samples: [...this.#samples.values()].reverse() };
  }
}

/** Judges past calls, oldest first, under the saved rules and under a draft. */
export class Backtest {
  #calls = 0;
  #redacted = 0;
  #truncated = 0;
  readonly #sessions = new Set<string>();
  readonly #changes = new Map(VERDICT_CHANGES.map((change) => [change, new Group()]));
  readonly #drafted = new Map<string, { rule: ExpandedRule; group: Group }>();
  readonly #waiting: (Comparison & { call: PastCall; world: World })[] = [];
  readonly #failed = new Set<string | undefined>();
  readonly #checks = new Set<string>();
  readonly #compiled = new Map<string, readonly CompiledRule[]>();
  readonly #errors = new Map<string | undefined, GuardError>();

  /** Scopes can give each person and project a comparison of their own. */
  compare(saved: ExpandedRule[], draft: ExpandedRule[]): Comparison {
    const [before, after] = [byBehaviour(saved), byBehaviour(draft)];
    const differing: CompiledRule[] = [];
    const shared: CompiledRule[] = [];
    for (const [behaviour, rule] of new Map([...before, ...after])) {
      const compiled = this.#compile(behaviour, rule);
      if (before.has(behaviour) && after.has(behaviour)) {
        shared.push(...compiled);
        continue;
      }
      const id = after.has(behaviour) ? rule.id : rule.id + SAVED;
      differing.push(...compiled.map((each) => ({ ...each, source: { ...each.source, id } })));
      if (id === rule.id && !this.#drafted.has(id)) this.#drafted.set(id, { rule, group: new Group() });
      if (rule.check && rule.tool !== CONNECT_TOOL) this.#checks.add(rule.id);
    }
    return { differing: new Shortlist(differing), shared: new Shortlist(shared) };
  }

  add(call: PastCall, world: World, comparison: Comparison): void {
    if (this.#waiting.push({ call, world, ...comparison }) >= CALLS_AT_ONCE) this.#judgeWaiting();
  }

  /** Setting a time limit costs more than judging, so each call gets its own only once a batch has overrun. */
  #judgeWaiting(): void {
    const batch = this.#waiting.splice(0);
    const judgeAll = (): Judged[] =>
      batch.map(({ call, world, differing, shared }) => {
        const hits = this.#hits(call, differing, world);
        return { call, hits, common: hits.length > 0 ? this.#hits(call, shared, world) : [] };
      });
    for (const judged of underOneLimit(BATCH_MS, judgeAll) ?? judgeAll()) this.#count(judged);
  }

  #count({ call, hits, common }: Judged): void {
    this.#calls += 1;
    this.#sessions.add(call.session);
    if (call.truncated) this.#truncated += 1;
    if (Object.values(call.input).some((value) => typeof value === 'string' && value.includes(MASK))) {
      this.#redacted += 1;
    }
    if (hits.length === 0) return;

    const drafted = hits.filter(({ ruleId }) => !ruleId.endsWith(SAVED));
    const before = verdictOf([...common, ...hits.filter((hit) => !drafted.includes(hit))], []).decision;
    const after = verdictOf([...common, ...drafted], []).decision;
    const { session, at, tool, summary, outcome } = call;
    const ruleIds = [...new Set(hits.map(({ ruleId }) => ruleId.replace(SAVED, '')))];
    const sample = { session, at, tool, summary, outcome, before, after, ruleIds };
    for (const { ruleId } of drafted) this.#drafted.get(ruleId)?.group.add(sample);
    const change = changeOf(before, after);
    if (change) this.#changes.get(change)?.add(sample);
  }

  report(): BacktestReport {
    this.#judgeWaiting();
    const changes = Object.fromEntries([...this.#changes].map(([change, group]) => [change, group.report()]));
    const rules = [...this.#drafted.values()].map(({ rule: { id, action }, group }) => {
      const fired = group.report();
      const noisy = action === 'nudge' && this.#calls >= CALLS_FOR_A_SHARE && fired.calls > NOISY_SHARE * this.#calls;
      return { id, action, noisy, ...fired };
    });
    return {
      calls: this.#calls,
      sessions: this.#sessions.size,
      changes: changes as BacktestReport['changes'],
      rules: rules.sort((a, b) => b.calls - a.calls),
      redacted: this.#redacted,
      truncated: this.#truncated,
      blindRules: [...this.#checks],
      errors: [...this.#errors.values()],
    };
  }

  #compile(behaviour: string, rule: ExpandedRule): readonly CompiledRule[] {
    const known = this.#compiled.get(behaviour);
    if (known) return known;
    const { rules, errors } = compilePolicy({ rules: [rule] });
    for (const error of errors) this.#errors.set(rule.id, error);
    this.#compiled.set(behaviour, rules);
    return rules;
  }

  /** A rule that fails is dropped: a regex that hangs would otherwise cost its time limit on every call. */
  #hits(call: PastCall, shortlist: Shortlist, world: World): Hit[] {
    const rules = shortlist.for(call, world).filter(({ source }) => !this.#failed.has(source.id));
    if (rules.length === 0) return [];
    const { hits, errors } = judge(call, { rules, errors: [] }, world);
    for (const { ruleId: id, message } of errors) {
      this.#failed.add(id);
      const ruleId = id?.replace(SAVED, '');
      this.#errors.set(ruleId, { ruleId, message });
    }
    return hits;
  }
}

function changeOf(before: Decision, after: Decision): VerdictChange | undefined {
  if (STRICTNESS[after] === STRICTNESS[before]) return undefined;
  if (STRICTNESS[after] < STRICTNESS[before]) return before === 'nudge' || after === 'ask' ? 'eased' : 'released';
  if (after === 'nudge') return 'nudged';
  return after === 'ask' ? 'held' : 'stopped';
}

function byBehaviour(rules: ExpandedRule[]): Map<string, ExpandedRule> {
  return new Map(
    rules.map((rule) => {
      const { message, meta, examples, severity, decidedBy, ...behaviour } = rule;
      return [sortedJson(behaviour), rule];
    }),
  );
}
