import { isDeepStrictEqual } from 'node:util';
import { INSTALLS_PACK, toolName } from '@/common/policy/names';
import { packRules } from '@/guard/rules/expand';
import { effectiveRules } from './effective';
import type { Part, Policy } from './schemas';

const NAMES_IN_SUMMARY = 3;

/** The things that a part is made of, by name. */
const ITEMS: { [P in Part]: (content: Policy[P]) => Map<string, unknown> } = {
  guardrails: ({ extends: packs, rules }) =>
    new Map<string, unknown>([
      ...packs.flatMap((pack): [string, unknown][] => (pack === INSTALLS_PACK ? [] : [[`the pack ${pack}`, true]])),
      ...rules.map((rule): [string, unknown] => [rule.id, rule]),
    ]),
  approvals: ({ installs, tools, waitSeconds }) =>
    new Map<string, unknown>([
      ['asking before installs', installs],
      ['the wait', waitSeconds],
      ...tools.map((tool): [string, unknown] => [`"${toolName(tool)}"`, tool]),
    ]),
};

export type Touched = Record<'added' | 'changed' | 'removed', string[]>;

export function findTouched<P extends Part>(part: P, before: Policy[P], after: Policy[P]): Touched {
  const [old, now] = [ITEMS[part](before), ITEMS[part](after)];
  // A pack's rule is there with or without its override.
  const builtIn = packRules('extends' in after ? [...after.extends, INSTALLS_PACK] : []);
  const touched: Touched = { added: [], changed: [], removed: [] };
  for (const name of new Set([...old.keys(), ...now.keys()])) {
    if (isDeepStrictEqual(old.get(name), now.get(name))) continue;
    if (builtIn.has(name) || (old.has(name) && now.has(name))) touched.changed.push(name);
    else touched[now.has(name) ? 'added' : 'removed'].push(name);
  }
  return touched;
}

/** Says of a rule whether it acts differently, or for other sessions. */
export function changeTest(before: Policy, after: Policy): (ruleId: string) => boolean {
  const [old, now] = [before, after].map((policy) => {
    const scopes = new Map(policy.guardrails.rules.map(({ id, scope }) => [id, scope]));
    return new Map(effectiveRules(policy).map(({ meta, ...rule }) => [rule.id, [rule, scopes.get(rule.id)]]));
  });
  return (ruleId) => !isDeepStrictEqual(old?.get(ruleId), now?.get(ruleId));
}

/** Such as "Added a, b, c and 4 more; changed d". */
export function summarise(touched: Touched): string {
  const clauses = Object.entries(touched).flatMap(([verb, names]) => {
    const more = names.length > NAMES_IN_SUMMARY ? ` and ${names.length - NAMES_IN_SUMMARY} more` : '';
    return names.length > 0 ? `${verb} ${names.slice(0, NAMES_IN_SUMMARY).join(', ')}${more}` : [];
  });
  return (clauses.join('; ') || 'no rule changed').replace(/^./, (first) => first.toUpperCase());
}
