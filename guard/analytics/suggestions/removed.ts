import type { PastCall } from '@/common/analytics';
import { compilePolicy, judge } from '../../engine';
import type { Rule } from '../../rules/schemas';
import type { World } from '../../world';

export interface RemovedRule {
  rule: Rule;
  /** Milliseconds since 1970. */
  removedAt: number;
}

/** Whoever removed a rule has weighed the calls that it matched until then. Only later ones can suggest it again. */
export function settledBy(removed: RemovedRule[]): (call: PastCall, world: World) => boolean {
  const policy = compilePolicy({ rules: removed.map(({ rule }) => rule) });
  const times = new Map(removed.map(({ rule, removedAt }) => [rule.id, removedAt]));
  return (call, world) =>
    judge(call, policy, world).hits.some(({ ruleId }) => (call.at ?? 0) <= (times.get(ruleId) ?? 0));
}
