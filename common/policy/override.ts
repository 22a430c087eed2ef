import type { ExpandedRule, Rule } from '@/guard/rules/schemas';

/** The fields that decide whether a rule fires. */
const MATCHING = ['tool', 'field', 'any', 'unless', 'flags', 'norm', 'match', 'check', 'options'] as const;

/** Each field that `rule` gives replaces the base's. The parts of `meta` and `examples` count as fields. */
export function override(base: ExpandedRule | undefined, rule: Rule): ExpandedRule {
  const given = Object.fromEntries(Object.entries(rule).filter(([, value]) => value !== undefined)) as Rule;
  if (!base) return { ...given, action: rule.action ?? 'nudge' };
  // A pack's examples describe its own way of matching, and need not hold for another.
  const inherited = MATCHING.some((field) => field in given) ? undefined : base.examples;
  return {
    ...base,
    ...given,
    pack: base.pack,
    meta: { ...base.meta, ...rule.meta },
    examples: { ...inherited, ...rule.examples },
  };
}
