import type { ExpandedRule } from '@/guard/rules/schemas';

/** A session's guardrails.json: a valid rules file, with packs expanded, scopes resolved and no examples. */
export interface Snapshot {
  revision: number;
  /** How long an `ask` waits for a person. */
  approvalWaitSeconds: number;
  rules: ExpandedRule[];
}
