import * as z from 'zod';
import type { Decider } from '@/common/actions';
import { REQUEST_OUTCOMES, type RecordedCall, type RecordedHit } from '../../protocol/reports';
import { pageQuerySchema } from '../http/schemas';
import type { InboxData, InboxKind, ItemContent } from './kinds';

export type { InboxData, InboxKind, RecordedCall, RecordedHit };

/** The order of the open view. */
export const INBOX_RANKS: Record<InboxKind, number> = {
  approval: 0,
  budget: 0,
  budget_warning: 1,
  unpriced_model: 1,
  guard_error: 1,
  guard_silent: 1,
  interrupted: 1,
  limit: 1,
  unanswered: 1,
  dispute: 1,
  dispute_answered: 1,
  block: 2,
};

export const statusSchema = z.enum(['open', 'acknowledged', 'allowed', ...REQUEST_OUTCOMES]);
export type InboxStatus = z.infer<typeof statusSchema>;

interface InboxItemBase {
  id: string;
  sessionId: string;
  count: number;
  status: InboxStatus;
  createdAt: string;
  updatedAt: string;
  /** `home` is its account's home folder. */
  session: { name: string; agent: string; dryRun: boolean; running: boolean; home: string | null };
  personId: string;
  personName: string;
  projectId: string | null;
  projectName: string | null;
  decidedBy: Decider | null;
  expiresAt: string | null;
  closedAt: string | null;
  closedBy: string | null;
  note: string | null;
  remember: boolean;
}
export type InboxItem = InboxItemBase & ItemContent;
export type InboxItemOf<Kind extends InboxKind> = Extract<InboxItem, { kind: Kind }>;

export const inboxQuerySchema = pageQuerySchema.extend({
  view: z.enum(['open', 'done']).default('open'),
  sessionId: z.string().max(100).optional(),
});
export type InboxQuery = z.infer<typeof inboxQuerySchema>;

export const decisionSchema = z.object({
  decision: z.enum(['approve', 'reject']),
  note: z.string().trim().max(2000).optional(),
  remember: z.boolean().optional(),
});
export type DecisionInput = z.infer<typeof decisionSchema>;

/** Names the call that the owner saw, since the item moves on to each newer one. */
export const allowSchema = z.object({ fingerprint: z.string().max(200) });

export const acknowledgeAllSchema = z.object({
  others: z.boolean().default(true),
  reports: z.boolean().default(true),
  /** Leaves what came up after this time. */
  before: z.iso.datetime({ offset: true }).optional(),
});
export type AcknowledgeAllInput = z.infer<typeof acknowledgeAllSchema>;

/** The open items that are not requests: the caller's own, other people's, and reports that a rule was wrong. */
export interface NoticeCounts {
  own: number;
  others: number;
  reports: number;
  /** When they were counted. */
  at: string;
}

/** The `id` of the webhook that the caller last read, or null if there was none. */
export const webhookReplacesSchema = z.object({ replaces: z.string().max(100).nullish() });

export const webhookSchema = webhookReplacesSchema.extend({
  url: z
    .url({ protocol: /^https?$/, error: 'Must be an address such as https://hooks.slack.com/services/…', abort: true })
    .max(2000)
    .refine((url) => !new URL(url).username && !new URL(url).password, 'Must not hold a user name or password'),
});

/** The address is a secret, and is never sent back. */
export interface WebhookView {
  id: string;
  setBy: string;
  triedAt: string | null;
  /** Why the last try failed. */
  error: string | null;
}
