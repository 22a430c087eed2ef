import * as z from 'zod';
import { AUDIT_ACTIONS } from '@/common/audit-actions';
import { numberedPageQuerySchema } from '../http/schemas';

/** Times are compared as text, which other years would not sort in. */
const timeSchema = z.coerce.date().refine((time) => /^\d/.test(time.toISOString()), 'Must be in the years 0 to 9999');

const namesActions = (text: string): boolean =>
  AUDIT_ACTIONS.some((action) => (text.endsWith('.') ? action.startsWith(text) : action === text));

export const auditFilterSchema = z.object({
  /** Text in the summary, the actor's name or the details; or an entry's whole hash. */
  q: z.string().trim().max(200).optional(),
  /** An action, or the start of several, such as `person.`. */
  action: z.string().refine(namesActions, 'Must be an action, or a topic such as person.').optional(),
  actorId: z.string().max(100).optional(),
  sessionId: z.string().max(100).optional(),
  from: timeSchema.optional(),
  to: timeSchema.optional(),
});
export type AuditFilter = z.infer<typeof auditFilterSchema>;

export const auditQuerySchema = numberedPageQuerySchema.extend(auditFilterSchema.shape);
export type AuditQuery = z.infer<typeof auditQuerySchema>;

export interface AuditView {
  id: number;
  at: string;
  action: string;
  actorKind: string;
  actorId: string | null;
  actorName: string;
  sessionId: string | null;
  summary: string;
  /** JSON, as it was hashed. */
  details: string;
  prev: string;
  hash: string;
}

export interface AuditHead {
  entries: number;
  head: string;
}

export type Verification = ({ intact: true } & AuditHead) | { intact: false; entry: AuditView; reason: string };
