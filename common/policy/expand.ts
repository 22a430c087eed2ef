// How packs and overrides become rules. The guard, the console and the pages all expand them here.

import type { ExpandedRule, Rule, RulesFile } from '@/guard/rules/schemas';
import type { Guardrails } from '@/server/console/policy/schemas';
import { INSTALLS_PACK } from './names';

/** The guard has the packs built in, and pages get them with the catalog. */
export type Packs = readonly { name: string; rules: readonly ExpandedRule[] }[];

/**
 * The packs' rules with their overrides merged in, then the file's own. Switched-off rules stay, marked so.
 * Written as `{ rules }`, the result is a rules file that gives the same verdicts.
 */
export function expandFile(file: RulesFile, packs: Packs): ExpandedRule[] {
  const rules = rulesOfPacks(file.extends ?? [], packs);
  for (const rule of file.rules) rules.set(rule.id, override(rules.get(rule.id), rule));
  return [...rules.values()];
}

/** By id. Unknown packs have none. */
export function rulesOfPacks(names: string[], packs: Packs): Map<string, ExpandedRule> {
  const rulesOf = (pack: string): readonly ExpandedRule[] => packs.find(({ name }) => name === pack)?.rules ?? [];
  return new Map(names.flatMap((pack) => rulesOf(pack).map((rule) => [rule.id, { ...rule, pack }])));
}

/** Guardrails as a rules file. It always has the installs pack, and only `extends` says what comes from a pack. */
export function asRulesFile(guardrails: Guardrails): Guardrails {
  return {
    extends: [...guardrails.extends, INSTALLS_PACK],
    rules: guardrails.rules.map(({ pack, ...rule }) => rule),
  };
}

export function expandGuardrails(guardrails: Guardrails, { packs }: { packs: Packs }): ExpandedRule[] {
  return expandFile(asRulesFile(guardrails), packs);
}

/** The rules of the packs that Guardrails uses, without its overrides. */
export function builtInRules(guardrails: Guardrails, { packs }: { packs: Packs }): Map<string, ExpandedRule> {
  return rulesOfPacks(asRulesFile(guardrails).extends, packs);
}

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
