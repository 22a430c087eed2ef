import type { Decision } from '@/guard/types';
import type { Ending, RecordedCall, RecordedHit, ReportOf, RequestOutcome } from '../../protocol/reports';

interface About {
  tool: string;
  summary: string;
}

export type RuleEvent = About & RecordedHit;

/** What Activity holds, by type. */
export interface EventData {
  session_started: { revision: number; resumed: boolean; by: string };
  session_ended: Ending;
  prompt: { text: string };
  /** Amended when its result comes. One that stays `running` never reported any. */
  tool_call: RecordedCall & {
    decision: Decision;
    ruleIds: string[];
    waived?: ReportOf<'call'>['waived'];
    outcome: 'running' | ReportOf<'result'>['outcome'];
    error?: string;
    durationMs?: number;
  };
  guardrail_blocked: RuleEvent;
  guardrail_nudged: RuleEvent;
  guardrail_monitored: RuleEvent;
  /** What a rule would have done, had this not been a dry run. */
  guardrail_dry_run: RuleEvent;
  approval_requested: About & { requestId: string; hits: RecordedHit[] };
  approval_closed: About & {
    requestId: string;
    ruleIds: string[];
    outcome: RequestOutcome;
    by?: string;
    note?: string;
    remember?: boolean;
  };
  deny_allowed: About & { ruleId: string; by: string };
  /** The project's set-up command has run. */
  project_set_up: Omit<ReportOf<'set_up'>, 'type'>;
  /** `summary` is what it was saved ahead of: a command, or a restore. */
  checkpoint_saved: { checkpoint: string; summary: string; durationMs?: number };
  checkpoint_restored: { checkpoint: string; by: string };
  branch_pushed: { branch: string; commit: string; by: string };
  guard_error: { message: string; ruleId?: string };
}
export type EventType = keyof EventData;

export const EVENT_TYPES = Object.keys({
  session_started: true,
  session_ended: true,
  prompt: true,
  tool_call: true,
  guardrail_blocked: true,
  guardrail_nudged: true,
  guardrail_monitored: true,
  guardrail_dry_run: true,
  approval_requested: true,
  approval_closed: true,
  deny_allowed: true,
  project_set_up: true,
  checkpoint_saved: true,
  checkpoint_restored: true,
  branch_pushed: true,
  guard_error: true,
} satisfies Record<EventType, true>);

export type EventOf<Type extends EventType> = {
  id: number;
  type: Type;
  at: string;
  callId: string | null;
} & EventData[Type];
export type SessionEvent = { [Type in EventType]: EventOf<Type> }[EventType];
