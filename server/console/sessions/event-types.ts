import * as z from 'zod';
import type { Event } from '@/prisma/client/client';
import { callChangesSchema, restoredSchema } from '../../protocol/checkpoints';
import { limitReachedSchema } from '../../protocol/limits';
import {
  callCheckpoint,
  callReportSchema,
  endingSchema,
  REQUEST_OUTCOMES,
  recordedCallSchema,
  recordedHitSchema,
  resultReportSchema,
  uncheckedSchema,
} from '../../protocol/reports';
import { describeDamage } from '../database/json';

const about = { tool: z.string(), summary: z.string() };
const ruleEventSchema = recordedHitSchema.extend(about);
export type RuleEvent = z.infer<typeof ruleEventSchema>;

/** Amended when its result comes. One that stays `running` never reported any. */
export const toolCallSchema = recordedCallSchema.extend({
  decision: callReportSchema.shape.decision,
  unchecked: uncheckedSchema.optional(),
  ruleIds: z.array(z.string()),
  waived: callReportSchema.shape.waived,
  outcome: z.enum(['running', ...resultReportSchema.shape.outcome.options]),
  error: z.string().optional(),
  durationMs: z.number().optional(),
  ...callCheckpoint,
  changes: callChangesSchema.optional(),
});

/** What Activity holds. A row has its `type` in a column, and the rest in `data`. */
const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session_started'), revision: z.number(), resumed: z.boolean(), by: z.string() }),
  endingSchema.extend({ type: z.literal('session_ended') }),
  z.object({ type: z.literal('prompt'), text: z.string(), checkpoint: z.string().optional() }),
  toolCallSchema.extend({ type: z.literal('tool_call') }),
  ruleEventSchema.extend({ type: z.literal('guardrail_blocked') }),
  ruleEventSchema.extend({ type: z.literal('guardrail_nudged') }),
  ruleEventSchema.extend({ type: z.literal('guardrail_monitored') }),
  /** What a rule would have done, had this not been a dry run. */
  ruleEventSchema.extend({ type: z.literal('guardrail_dry_run') }),
  z.object({
    type: z.literal('approval_requested'),
    ...about,
    requestId: z.string(),
    hits: z.array(recordedHitSchema),
  }),
  z.object({
    type: z.literal('approval_closed'),
    ...about,
    requestId: z.string(),
    ruleIds: z.array(z.string()),
    outcome: z.enum(REQUEST_OUTCOMES),
    by: z.string().optional(),
    note: z.string().optional(),
    remember: z.boolean().optional(),
  }),
  z.object({ type: z.literal('deny_allowed'), ...about, ruleId: z.string(), by: z.string() }),
  /** The project's set-up command has run. */
  z.object({
    type: z.literal('project_set_up'),
    log: z.string(),
    error: z.string().optional(),
    durationMs: z.number(),
  }),
  z.object({
    type: z.literal('checkpoint_saved'),
    checkpoint: z.string(),
    /** What it was saved ahead of: a call that discards work, or a restore. */
    summary: z.string(),
    durationMs: z.number().optional(),
  }),
  restoredSchema.partial().extend({
    type: z.literal('checkpoint_restored'),
    checkpoint: z.string(),
    /** Set where only the changes up to this checkpoint were undone. */
    until: z.string().optional(),
    by: z.string(),
  }),
  z.object({ type: z.literal('branch_pushed'), branch: z.string(), commit: z.string(), by: z.string() }),
  limitReachedSchema.extend({ type: z.literal('limit_reached') }),
  z.object({ type: z.literal('guard_error'), message: z.string(), ruleId: z.string().optional() }),
]);

export type EventContent = z.infer<typeof eventSchema>;
export type EventType = EventContent['type'];
export type EventData = { [Content in EventContent as Content['type']]: Omit<Content, 'type'> };
export const EVENT_TYPES = eventSchema.options.map(({ shape }) => shape.type.value);

export type SessionEvent = EventContent & { id: number; at: string; callId: string | null };
export type EventOf<Type extends EventType> = Extract<SessionEvent, { type: Type }>;

export function parseEvent({ type, data }: Pick<Event, 'type' | 'data'>): EventContent {
  const parsed = eventSchema.safeParse(Object.assign({}, data, { type }));
  return parsed.success ? parsed.data : { type: 'guard_error', message: describeDamage('event', parsed.error) };
}
