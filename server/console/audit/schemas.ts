import * as z from 'zod';
import { numberedPageQuerySchema } from '../http/schemas';

export const auditFilterSchema = z.object({
  /** Text in the summary, the actor's name or the details; or an entry's whole hash. */
  q: z.string().trim().max(200).optional(),
  /** An action, or the start of several, such as `person.`. */
  action: z.string().max(100).optional(),
  actorId: z.string().max(100).optional(),
  sessionId: z.string().max(100).optional(),
  from: z.coerce.date().optional(),
  to: z.coerce.date().optional(),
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
