import { expandFile, rulesOfPacks } from '@/common/policy/expand';
import { PACKS, type PackName } from './packs';
import type { ExpandedRule, RulesFile } from './schemas';

/** What applies where nobody has chosen. */
export const DEFAULT_PACKS: PackName[] = ['recommended', 'release', 'tool-installs'];

export const BUILT_IN_PACKS = Object.entries(PACKS).map(([name, pack]) => ({ name, ...pack }));

export function expandRules(file: RulesFile): ExpandedRule[] {
  return expandFile(file, BUILT_IN_PACKS);
}

export function packRules(names: string[]): Map<string, ExpandedRule> {
  return rulesOfPacks(names, BUILT_IN_PACKS);
}
