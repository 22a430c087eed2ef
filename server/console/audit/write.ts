import type { AuditAction } from '@/common/audit-actions';
import type { Actor } from '@/common/permissions';
import { CHAIN_START, link } from '@/guard/audit/chain';
import { redact, redactDeep } from '@/guard/audit/redact';
import type { Tx } from '../database/client';

/** A session can report and ask, and never decides. `system` is the console itself, or its command line. */
export type AuditActor =
  Pick<Actor, 'id' | 'name' | 'via'> | { via: 'session'; id: string; name: string } | { via: 'system'; name: string };

export interface AuditInput {
  actor: AuditActor;
  action: AuditAction;
  /** One line, in words. */
  summary: string;
  sessionId?: string;
  details?: Record<string, unknown>;
}

/** Written in the transaction of the change itself, so that neither exists without the other. */
export async function audit(tx: Tx, { actor, action, summary, sessionId, details = {} }: AuditInput): Promise<void> {
  const last = await tx.auditEntry.findFirst({ orderBy: { id: 'desc' }, select: { hash: true } });
  const content = {
    at: new Date().toISOString(),
    action,
    actorKind: actor.via,
    actorId: 'id' in actor ? actor.id : null,
    // SQLite would store half a surrogate pair as another character, and the hash would no longer fit.
    actorName: actor.name.toWellFormed(),
    sessionId: sessionId ?? null,
    summary: redact(summary).toWellFormed(),
    details: JSON.stringify(redactDeep(details)),
  };
  await tx.auditEntry.create({ data: link(content, last?.hash ?? CHAIN_START), select: { id: true } });
}
