import { PACKS, type Pack, type PackName } from './packs';
import type { ExpandedRule, Rule, RulesFile } from './schemas';

/** What applies where nobody has chosen. */
export const DEFAULT_PACKS: PackName[] = ['recommended', 'tool-installs'];

/** The fields that decide whether a rule fires. */
const MATCHING = ['tool', 'field', 'any', 'unless', 'flags', 'norm', 'match', 'check', 'options'] as const;

/**
 * The packs' rules with their overrides merged in, then the file's own. Switched-off rules stay, marked so.
 * Written as `{ rules }`, the result is a rules file that gives the same verdicts.
 */
export function expandRules(file: RulesFile): ExpandedRule[] {
  const rules = packRules(file.extends ?? []);
  for (const rule of file.rules) rules.set(rule.id, override(rules.get(rule.id), rule));
  return [...rules.values()];
}

export function findPack(name: string): Pack | undefined {
  return Object.hasOwn(PACKS, name) ? PACKS[name as PackName] : undefined;
}

/** By id. Unknown packs have none. */
export function packRules(names: string[]): Map<string, ExpandedRule> {
  return new Map(names.flatMap((pack) => (findPack(pack)?.rules ?? []).map((rule) => [rule.id, { ...rule, pack }])));
}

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
