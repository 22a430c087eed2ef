import type { Action } from '@/common/actions';
import type { CallRecord } from '@/guard/audit/record';
import type { Rule } from '@/guard/rules/schemas';
import type { Decision } from '@/guard/types';

export const DAY_MS = 86_400_000;
/** A nudge that fires on more of all calls than this is noise. */
export const NOISY_SHARE = 0.05;
/** Of fewer calls than this, neither a share nor a silence means much. */
export const ENOUGH_CALLS = 200;

/** A failure rate over fewer attempts than this suggests nothing. */
export const MIN_ATTEMPTS = 5;

/** A call from Activity or from an imported file, redacted. */
export interface PastCall extends CallRecord {
  session: string;
  /** Milliseconds since 1970, where the source gives a time. */
  at?: number;
  /** A call that was `stopped` never ran. */
  outcome: 'ok' | 'failed' | 'stopped' | 'unknown';
  error?: string;
}

export interface LineCounts {
  calls: number;
  /** Sound lines that hold no call or result. */
  skipped: number;
  unreadable: number;
  /** The number of the first unreadable line. */
  firstUnreadable?: number;
  /** Calls in a plain log that have a command, but a tool that is not known as a shell. */
  stray?: { calls: number; firstLine: number; firstTool: string };
}

export const COUNTERS = [
  'hits',
  /** Hits whose call then ran, and those of them that failed. */
  'ran',
  'failed',
  /** Sessions that were nudged, and those of them in which the rule fired again. */
  'nudged',
  'repeated',
  'tokens',
  'approved',
  'rejected',
  /** Denied calls that an owner allowed. */
  'overruled',
  /** Sessions in which the rule itself failed. */
  'errors',
] as const;
export type Counter = (typeof COUNTERS)[number];
export type Counts = Record<Counter, number>;

export const ADVICE_KINDS = ['promote', 'review', 'remove', 'keep'] as const;

export interface Advice {
  kind: (typeof ADVICE_KINDS)[number];
  /** The evidence, in words. */
  reason: string;
  /** The action that would suit the rule better. */
  action?: Action;
  /** There is too little evidence to say more than "keep". */
  tooLittle?: boolean;
}

/** A `released` call now runs unhindered. An `eased` one is asked about in place of stopped, or no longer nudged. */
export const VERDICT_CHANGES = ['stopped', 'held', 'nudged', 'released', 'eased'] as const;
export type VerdictChange = (typeof VERDICT_CHANGES)[number];

export interface BacktestSample extends Pick<PastCall, 'session' | 'at' | 'tool' | 'summary' | 'outcome'> {
  before: Decision;
  after: Decision;
  ruleIds: string[];
}

export interface CallGroup {
  calls: number;
  sessions: number;
  /** The latest calls, newest first, each command once. */
  samples: BacktestSample[];
}

export interface BacktestReport {
  calls: number;
  sessions: number;
  changes: Record<VerdictChange, CallGroup>;
  /** Every rule that the draft adds or changes, with the calls that it fires on. */
  rules: (CallGroup & { id: string; action: Action; noisy: boolean })[];
  /** Calls that history holds only in part. */
  redacted: number;
  truncated: number;
  /** Changed rules whose check could not see the repository or files as they were. */
  blindRules: string[];
  /** Rules that failed, and were left out from then on. */
  errors: { ruleId?: string; message: string }[];
}

export interface Suggestion {
  /** A monitor rule. Its id is the same whenever the same failure is found. */
  rule: Rule;
  /** The words that the failing commands share, or the MCP server. */
  subject: string;
  error: string;
  attempts: number;
  failures: number;
  sessions: number;
  grade: 'nearly always' | 'usually' | 'often';
  /** What the agent usually ran next, with success. */
  fix?: string;
}

export interface RuleException {
  ruleId: string;
  /** Regexes to add to the rule's `unless`. */
  unless: string[];
  /** For its `should_not_fire`. */
  example?: string;
}

export interface Exceptions {
  /** The reported rule, and any other that would still stop the call. */
  exceptions: RuleException[];
  /** Rules that go on nudging the call or asking about it. */
  remaining: { ruleId: string; action: Action }[];
}
