// What the child process can be asked to do.

import { once } from 'node:events';
import type { BacktestReport, LineCounts, PastCall, Suggestion } from '@/common/analytics';
import { CONNECT_TOOL } from '@/common/policy/names';
import { same } from '@/common/same';
import { Backtest, type Comparison } from '@/guard/analytics/backtest';
import { HistoryReader } from '@/guard/analytics/history/read';
import { Clusters } from '@/guard/analytics/suggestions/clusters';
import { type RemovedRule, settledBy } from '@/guard/analytics/suggestions/removed';
import { suggest } from '@/guard/analytics/suggestions/suggest';
import { compilePolicy } from '@/guard/engine';
import { effectiveRules, isInScope } from '../policy/effective';
import type { Policy } from '../policy/schemas';
import { remember } from '../remember';
import { type Origin, type Source, visitPastCalls, visitPastHosts } from './past-calls';
import type { Progress } from './schemas';

type Tell = (progress: Progress) => void;

/** All in a policy that can decide on a connection. */
function aboutHosts({ guardrails, approvals, network }: Policy): unknown {
  return [network, [...guardrails.rules, ...approvals.tools].filter(({ tool }) => tool?.includes(CONNECT_TOOL))];
}

export const JOBS = {
  async backtest(input: { source: Source; saved: Policy; draft: Policy }, tell: Tell): Promise<BacktestReport> {
    const backtest = new Backtest();
    const scopes = [input.saved, input.draft].flatMap(({ guardrails, approvals, network }) =>
      [...guardrails.rules, ...approvals.tools, approvals.installs, ...network.hosts].flatMap(
        ({ scope }) => scope ?? [],
      ),
    );
    const byOrigin = new Map<Origin, Comparison>();
    // Most people and projects have the same rules.
    const byScopes = new Map<string, Comparison>();
    const comparisonFor = (origin: Origin): Comparison =>
      remember(byOrigin, origin, () =>
        remember(byScopes, `${origin.readOnlyDb} ${scopes.map((scope) => isInScope(scope, origin))}`, () =>
          backtest.compare(effectiveRules(input.saved, origin), effectiveRules(input.draft, origin)),
        ),
      );
    const add = (call: PastCall, origin: Origin): void => backtest.add(call, origin.world, comparisonFor(origin));
    await visitPastCalls(input.source, add, (done, total) => tell({ done, total }));
    if (!same(aboutHosts(input.saved), aboutHosts(input.draft))) visitPastHosts(input.source, add);
    return backtest.report();
  },

  async suggest({
    source,
    policy,
    removed,
  }: {
    source: Source;
    policy: Policy;
    removed: RemovedRule[];
  }): Promise<{ found: Suggestion[]; calls: number }> {
    const clusters = new Clusters();
    const isSettled = settledBy(removed);
    let calls = 0;
    await visitPastCalls(source, (call, { world }) => {
      calls += 1;
      if (!isSettled(call, world)) clusters.add(call);
    });
    return { found: suggest(clusters, compilePolicy({ rules: effectiveRules(policy) }), new Date()), calls };
  },

  /** Reads a file from standard input. Each line that it prints is a call's key, a space, and the call. */
  async read({ secrets }: { secrets: string[] }): Promise<LineCounts> {
    const reader = new HistoryReader(secrets);
    for await (const { key, call } of reader.read(process.stdin)) {
      if (!process.stdout.write(`${key} ${JSON.stringify(call)}\n`)) await once(process.stdout, 'drain');
    }
    await new Promise<void>((resolve) => process.stdout.end(resolve));
    return reader.counts;
  },
};
export type Jobs = typeof JOBS;
