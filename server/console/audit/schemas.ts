import * as z from 'zod';
import { numberedPageQuerySchema } from '../http/schemas';

export const AUDIT_ACTIONS = [
  'call.judged',
  'request.decided',
  'deny.allowed',
  'policy.saved',
  'session.launched',
  'session.resumed',
  'session.stopped',
  'session.typed',
  'session.pushed',
  'session.restored',
  'session.deleted',
  'project.added',
  'project.changed',
  'project.removed',
  'value.stored',
  'value.removed',
  'agent.installed',
  'webhook.changed',
  'person.joined',
  'person.invited',
  'person.invite_revoked',
  'person.role_changed',
  'person.removed',
  'person.profile_changed',
  'person.reset_link_made',
  'person.password_changed',
  'person.token_created',
  'person.token_revoked',
  'history.imported',
  'history.deleted',
] as const;
export type AuditAction = (typeof AUDIT_ACTIONS)[number];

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
