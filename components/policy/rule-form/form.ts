import type { ExpandedRule, Rule } from '@/guard/rules/schemas';
import type { Catalog } from '@/server/console/policy/schemas';

/** What each part of the rule form works on. */
export interface RuleForm {
  /** With its pack's fields, if it has a pack. */
  rule: ExpandedRule;
  set(fields: Partial<Rule>): void;
  /** By the path inside the rule, such as `any.0`. */
  faults: Map<string, string>;
  catalog: Catalog;
}

export function listFaults({ faults }: RuleForm, list: string): (position: string) => string | undefined {
  return (position) => faults.get(position ? `${list}.${position}` : list);
}
