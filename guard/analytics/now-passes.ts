// Whether changed rules have answered a report that a rule was wrong.

import { ACTIONS, type Action } from '@/common/actions';
import { compilePolicy, judge, type Policy } from '../engine';
import type { ExpandedRule } from '../rules/schemas';
import { isCutShort, type Mistake } from './exception';

/**
 * `before` is the policy that the call was made under. The record lacks the call's secrets and the state of its
 * repository, so a rule's silence on it proves nothing unless the rule is seen to have let go of it.
 */
export function nowPasses(mistake: Mistake & { action: Action }, before: Policy, now: Policy): boolean {
  const { call, world, ruleId, action, subjects = [] } = mistake;
  const { hits, errors } = judge(call, now, world);
  if (hits.some((hit) => hit.action === 'deny' || hit.action === 'block')) return false;
  if (errors.some((error) => error.ruleId === ruleId)) return false;

  const rule = now.rules.find(({ source }) => source.id === ruleId)?.source;
  if (!rule || strictness(rule.action) < Math.min(strictness(action), strictness('ask'))) return true;
  if (hits.some((hit) => hit.ruleId === ruleId) || isCutShort(rule, call)) return false;
  if (judge(call, before, world).hits.some((hit) => hit.ruleId === ruleId)) return true;
  return subjects.length > 0 && subjects.every((subject) => isExcepted(rule, subject, mistake));
}

function strictness(action: Action): number {
  return ACTIONS.indexOf(action);
}

function isExcepted(
  { id, unless = [], flags, norm }: ExpandedRule,
  subject: string,
  { call, world }: Mistake,
): boolean {
  if (unless.length === 0) return false;
  const matcher = compilePolicy({ rules: [{ id, tool: '*', field: 'subject', any: unless, flags, norm }] });
  return judge({ tool: 'Finding', input: { subject }, cwd: call.cwd }, matcher, world).hits.length > 0;
}
