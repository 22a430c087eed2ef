import type { Action, Decider } from '@/common/actions';

/** A rule in the file format, with every field that a built-in rule must give. */
export interface PackRule {
  id: string;
  action: Action;
  severity: number;
  check: string;
  options?: Record<string, unknown>;
  subagent?: string;
  decidedBy?: Decider;
  /** Ends with something that the guard allows. */
  message: string;
  meta: { title: string; why: string; added: string };
  /** Shell commands, judged in the imagined world with the workspace /home/agent/project. Absent if no command fires it. */
  examples?: { should_fire: string[]; should_not_fire: string[] };
}

export interface Pack {
  title: string;
  description: string;
  rules: PackRule[];
}
