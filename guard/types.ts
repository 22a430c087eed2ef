import type { Action, Decider } from '@/common/actions';

/** A tool call in Claude Code's vocabulary, whichever CLI made it. */
export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
  cwd: string;
  /** The CLI's own name for the tool, where it differs. Rules match either name. */
  nativeTool?: string;
  /** The calling sub-agent's type. */
  subagent?: string;
}

/** What a built-in check saw. It says nothing of the action, which belongs to the rule. */
export interface Finding {
  /** The command or path at fault. A rule's `unless` is matched against it. */
  subject: string;
  /** One short sentence on what would happen. */
  detail: string;
  /** It rests on the repository's state or an unknown target, so the same call may differ next time. */
  situational?: boolean;
  /** A change to the whole machine. `aptPackages` is set only for a plain apt install of named packages. */
  systemChange?: { aptPackages?: string[] };
  /** Real paths of files and folders. If a checkpoint holds these as they are before the call, nothing is lost. */
  loses?: string[];
}

export interface Hit {
  ruleId: string;
  action: Action;
  severity: number;
  message: string;
  decidedBy: Decider;
  /** Empty for a regex rule. */
  findings: Finding[];
  /** Its message is about this very call, so the agent hears it even if the rule has nudged lately. */
  alwaysTold?: boolean;
  /** On an ask or a deny: a digest of the scripts on disk that the call runs. */
  scripts?: string;
}

/** The guard's own failure. The rule is skipped and the others still decide. */
export interface GuardError {
  ruleId?: string;
  message: string;
}

export type Decision = 'allow' | Exclude<Action, 'monitor'>;

export interface Verdict {
  decision: Decision;
  /** Every rule that fired, monitors included, strictest first. */
  hits: Hit[];
  errors: GuardError[];
}
