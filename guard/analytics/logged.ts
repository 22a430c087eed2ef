// Rule health from the standalone guard's log, which holds hits but no outcomes.

import { type Advice, COUNTERS, type Counts, DAY_MS } from '@/common/analytics';
import { isAuditEntry } from '../audit/log';
import type { ExpandedRule } from '../rules/schemas';
import { advise } from './advice';
import { noCounts, Tally } from './tally';

export interface LogReview {
  loggedCalls: number;
  unreadable: number;
  rules: (Pick<ExpandedRule, 'id' | 'action'> & { hits: number; lastHitAt: string | null; advice: Advice })[];
}

export async function reviewLoggedRules(
  rules: ExpandedRule[],
  entries: AsyncIterable<unknown> | Iterable<unknown>,
  days: number,
  now: number,
): Promise<LogReview> {
  const tally = new Tally();
  const failedIn = new Set<string>();
  let [loggedCalls, unreadable, logStart] = [0, 0, now];
  for await (const entry of entries) {
    if (!isAuditEntry(entry)) {
      unreadable += 1;
      continue;
    }
    const at = Date.parse(entry.time);
    logStart = Math.min(logStart, at);
    if (at < now - days * DAY_MS) continue;
    loggedCalls += 1;
    for (const { id, action } of entry.rules) {
      tally.hit(id, at);
      const wasNudged = action === 'nudge' && entry.decision === 'nudge' && !entry.dryRun;
      if (wasNudged && entry.session) tally.nudge(id, entry.session, at, '');
    }
    for (const error of entry.errors ?? []) {
      const id = /^Fault in rule (\S+):/.exec(error)?.[1];
      if (id && !failedIn.has(`${id} ${entry.session}`)) tally.count(id, at, 'errors');
      failedIn.add(`${id} ${entry.session}`);
    }
  }

  const sums = new Map<string, Counts>();
  for (const day of tally.days) {
    const counts = sums.get(day.ruleId) ?? noCounts();
    for (const counter of COUNTERS) counts[counter] += day[counter];
    sums.set(day.ruleId, counts);
  }
  const reviewed = rules.map((rule) => {
    const counts = sums.get(rule.id) ?? noCounts();
    const since = Math.max(logStart, Date.parse(rule.meta?.added ?? '') || 0);
    const watchedDays = Math.max(Math.floor((now - since) / DAY_MS), 0);
    const lastHit = tally.lastHits.get(rule.id);
    return {
      id: rule.id,
      action: rule.action,
      hits: counts.hits,
      lastHitAt: lastHit ? new Date(lastHit).toISOString() : null,
      advice: advise(rule, { ...counts, days, watchedDays, traffic: { loggedCalls }, disputes: 0 }),
    };
  });
  return { loggedCalls, unreadable, rules: reviewed };
}
