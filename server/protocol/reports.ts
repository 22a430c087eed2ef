// What a keeper records. It may outlive an upgrade, so a new field must be optional.

import * as z from 'zod';
import { ACTIONS, DECIDERS } from '@/common/actions';
import { budgetUseSchema } from './budgets';
import { callChangesSchema, checkpointStateSchema, restoredSchema } from './checkpoints';
import { limitReachedSchema, limitsSchema } from './limits';
import { modelUsageSchema } from './models';
import { duringSchema, hostCountsSchema } from './network';

/** Redacted, and cut short where `truncated`. */
export const recordedCallSchema = z.object({
  tool: z.string(),
  nativeTool: z.string().optional(),
  input: z.record(z.string(), z.unknown()),
  cwd: z.string(),
  subagent: z.string().optional(),
  /** One line: the command, path or address. */
  summary: z.string(),
  truncated: z.boolean().optional(),
});
export type RecordedCall = z.infer<typeof recordedCallSchema>;

export const recordedHitSchema = z.object({
  ruleId: z.string(),
  action: z.enum(ACTIONS),
  message: z.string(),
  title: z.string().optional(),
  why: z.string().optional(),
  /** What a built-in check saw. */
  details: z.array(z.string()),
  /** The commands or paths that it found at fault. */
  subjects: z.array(z.string()).optional(),
  /** For a nudge: whether the agent was told, or had heard it lately. */
  delivered: z.boolean().optional(),
});
export type RecordedHit = z.infer<typeof recordedHitSchema>;

export const requestSchema = z.object({
  requestId: z.uuid(),
  callId: z.string().optional(),
  /** Whole, with secrets masked. */
  call: recordedCallSchema,
  /** Empty for the CLI's own permission prompt. */
  hits: z.array(recordedHitSchema),
  decidedBy: z.enum(DECIDERS),
  expiresAt: z.number(),
  rememberable: z.boolean(),
  /** False where the CLI does not say in which folder the call would run. */
  folderKnown: z.boolean(),
  /** The supervisor installs these in place of running the call. */
  aptPackages: z.array(z.string()).optional(),
  /** For a push: its latest commits, one a line. */
  commits: z.string().optional(),
  /** For a request about a host, whose `call` is a `Connect`. Any approval of one lasts for the session. */
  during: duringSchema.optional(),
});
export type ApprovalRequest = z.infer<typeof requestSchema>;

/** `refused` means at once, because an earlier request went unanswered. */
export const REQUEST_OUTCOMES = [
  'approved',
  'rejected',
  'expired',
  'refused',
  'withdrawn',
  'answered_in_terminal',
] as const;
export type RequestOutcome = (typeof REQUEST_OUTCOMES)[number];

export const screenSchema = z.object({ ansi: z.string(), text: z.string(), cols: z.number(), rows: z.number() });
export type Screen = z.infer<typeof screenSchema>;

export const endingSchema = z.object({ state: z.enum(['stopped', 'failed', 'interrupted']), reason: z.string() });
export type Ending = z.infer<typeof endingSchema>;

export const callCheckpoint = {
  /** The checkout as it stood before the call. A tool that only reads has none. */
  checkpoint: z.string().optional(),
  /** Why none could be saved. */
  noCheckpoint: z.string().optional(),
};

export const callReportSchema = z.object({
  type: z.literal('call'),
  callId: z.string(),
  call: recordedCallSchema,
  /** For a deny: stands for this exact call, should an owner allow it. */
  fingerprint: z.string().optional(),
  decision: z.enum(['allow', 'nudge', 'ask', 'deny', 'block']),
  hits: z.array(recordedHitSchema),
  /** Why a call that a rule would stop or hold ran anyway. */
  waived: z.enum(['dry_run', 'allowed_by_owner', 'approved_earlier']).optional(),
  ...callCheckpoint,
});

/**
 * A `Connect` call on which a rule fired, under a `callId` of its own. It is sent once for each host, port and decision,
 * and never for telemetry. A deny or a block is a refusal. An ask is followed by a request with the same `callId`.
 */
export const connectionReportSchema = callReportSchema
  .pick({ callId: true, call: true, fingerprint: true, decision: true, hits: true, waived: true })
  .extend({ type: z.literal('connection'), during: duringSchema.optional() });

export const resultReportSchema = z.object({
  type: z.literal('result'),
  callId: z.string(),
  outcome: z.enum(['ok', 'failed', 'unknown', 'stopped']),
  error: z.string().optional(),
  durationMs: z.number().optional(),
});

/** How a call came to run without the guard's leave. */
export const uncheckedSchema = z.enum(['no_verdict', 'despite_refusal']);

export const reportSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('checked_out'),
    baseCommit: z.string(),
    baseBranch: z.string(),
    branch: z.string().optional(),
  }),
  z.object({ type: z.literal('set_up'), log: z.string(), error: z.string().optional(), durationMs: z.number() }),
  /** A call that discards work is about to run, and this checkpoint holds the work. */
  z.object({
    type: z.literal('checkpoint'),
    checkpoint: z.string(),
    callId: z.string(),
    summary: z.string(),
    durationMs: z.number().optional(),
  }),
  z.object({ type: z.literal('checkpoint_added'), checkpoint: z.string() }),
  z.object({ type: z.literal('checkpoints_removed'), checkpoints: z.array(z.string()) }),
  z.object({ type: z.literal('checkpoint_state'), state: checkpointStateSchema }),
  /** Of the latest prompt. */
  z.object({ type: z.literal('prompt_checkpoint'), checkpoint: z.string() }),
  z.object({ type: z.literal('call_checkpoint'), callId: z.string(), ...callCheckpoint }),
  z.object({ type: z.literal('call_changed'), callId: z.string(), checkpoint: z.string(), changes: callChangesSchema }),
  z.object({ type: z.literal('restored'), checkpoint: z.string(), restored: restoredSchema }),
  z.object({ type: z.literal('started'), account: z.string(), namespaces: z.boolean() }),
  /** From time to time, so that an interrupted session has one too. */
  z.object({ type: z.literal('screen'), screen: screenSchema }),
  /** With no id, there is none to resume. */
  z.object({ type: z.literal('conversation'), id: z.string().optional() }),
  z.object({
    type: z.literal('state'),
    state: z.enum(['starting', 'working', 'needs_you', 'idle']),
    step: z.string().optional(),
  }),
  z.object({ type: z.literal('prompt'), text: z.string() }),
  callReportSchema,
  resultReportSchema,
  connectionReportSchema,
  /** Every few seconds at most, for the hosts whose counts have changed. */
  z.object({ type: z.literal('hosts'), hosts: z.array(hostCountsSchema) }),
  z.object({ type: z.literal('request'), request: requestSchema }),
  z.object({ type: z.literal('request_closed'), requestId: z.uuid(), outcome: z.enum(REQUEST_OUTCOMES) }),
  /** Someone is back after a request expired, so requests wait for an answer again. */
  z.object({ type: z.literal('attended') }),
  z.object({ type: z.literal('guard_error'), message: z.string(), ruleId: z.string().optional() }),
  z.object({
    type: z.literal('unchecked'),
    how: uncheckedSchema,
    reason: z.string(),
    /** Absent if the call could not be read. */
    ran: z.object({ callId: z.string(), call: recordedCallSchema }).optional(),
  }),
  z.object({ type: z.literal('guard_silent'), silent: z.boolean(), reason: z.string().optional() }),
  z.object({ type: z.literal('limits'), limits: limitsSchema }),
  z.object({ type: z.literal('limit_reached'), reached: limitReachedSchema }),
  /** The agent that was paused at a limit has room again. */
  z.object({ type: z.literal('limit_cleared') }),
  z.object({ type: z.literal('model_usage'), usage: modelUsageSchema }),
  /** A model request waits, and the agent is paused. */
  z.object({ type: z.literal('budget_used_up'), budget: budgetUseSchema }),
  z.object({ type: z.literal('budget_cleared') }),
  z.object({ type: z.literal('ended'), ending: endingSchema, screen: screenSchema }),
]);
export type Report = z.infer<typeof reportSchema>;
export type ReportOf<Type extends Report['type']> = Extract<Report, { type: Type }>;

/** One line of a journal. */
export const journalEntrySchema = z.object({ seq: z.number().int(), at: z.number(), report: reportSchema });
export type JournalEntry = z.infer<typeof journalEntrySchema>;
