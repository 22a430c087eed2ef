import { override } from '@/common/policy/override';
import { PACKS, type Pack, type PackName } from './packs';
import type { ExpandedRule, RulesFile } from './schemas';

/** What applies where nobody has chosen. */
export const DEFAULT_PACKS: PackName[] = ['recommended', 'tool-installs'];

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
