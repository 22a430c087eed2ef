import * as z from 'zod';
import type { InboxItem } from '@/prisma/client/client';
import { budgetUseSchema } from '../../protocol/budgets';
import { limitReachedSchema } from '../../protocol/limits';
import { duringSchema } from '../../protocol/network';
import { recordedCallSchema, recordedHitSchema, requestSchema } from '../../protocol/reports';
import { describeDamage } from '../database/json';

/** `installed` is what the agent was told of an apt install. */
export const storedRequestSchema = requestSchema
  .omit({ requestId: true, expiresAt: true, decidedBy: true })
  .extend({ installed: z.string().optional() });

const judgedCall = { hit: recordedHitSchema, call: recordedCallSchema, callId: z.string() };

/** What the Inbox holds. A row has its `kind` in a column, and the rest in `data`. */
const itemSchema = z.discriminatedUnion('kind', [
  storedRequestSchema.extend({ kind: z.literal('approval') }),
  z.object({ kind: z.literal('guard_error'), message: z.string(), ruleId: z.string().optional() }),
  z.object({ kind: z.literal('guard_silent') }),
  limitReachedSchema.extend({ kind: z.literal('limit') }),
  /** Open for as long as the session waits. */
  budgetUseSchema.extend({ kind: z.literal('budget') }),
  budgetUseSchema.extend({ kind: z.literal('budget_warning') }),
  z.object({ kind: z.literal('unpriced_model'), model: z.string() }),
  z.object({ kind: z.literal('interrupted'), reason: z.string() }),
  /** Requests that expired or were then refused at once. Acknowledging it tells the session that someone is back. */
  z.object({ kind: z.literal('unanswered'), summary: z.string() }),
  /** The latest call that the rule stopped. */
  z.object({
    kind: z.literal('block'),
    ...judgedCall,
    /** For a deny: with it, an owner can allow the call. */
    fingerprint: z.string().optional(),
    /** For a refused connection. */
    during: duringSchema.optional(),
    /** Whether someone has said that this call was stopped wrongly. */
    reported: z.boolean().optional(),
  }),
  /** A member says that a rule was wrong. Only owners see it. */
  z.object({
    kind: z.literal('dispute'),
    ...judgedCall,
    /** Taken from a rule's event, which also names the call. */
    hit: recordedHitSchema.extend({ tool: z.string().optional(), summary: z.string().optional() }),
    reason: z.string().optional(),
  }),
  /** Only the session's person sees it. Unless the call `passes`, an owner closed the dispute by hand. */
  z.object({ kind: z.literal('dispute_answered'), ...judgedCall, by: z.string(), passes: z.boolean() }),
]);

export type ItemContent = z.infer<typeof itemSchema>;
export type InboxKind = ItemContent['kind'];
export type InboxData = { [Content in ItemContent as Content['kind']]: Omit<Content, 'kind'> };

export function parseItem({ kind, data }: Pick<InboxItem, 'kind' | 'data'>): ItemContent {
  const parsed = itemSchema.safeParse(Object.assign({}, data, { kind }));
  return parsed.success ? parsed.data : { kind: 'guard_error', message: describeDamage('item', parsed.error) };
}
