// The console's list of a session's checkpoints. The files themselves are only in the session's store.
import type { ReportOf } from '../../protocol/reports';
import { audit } from '../audit/write';
import type { Batch } from './batch';

export async function addCheckpoint({ tx, session }: Batch, at: Date, id: string, callId?: string): Promise<void> {
  const key = { sessionId: session.id, id };
  await tx.checkpoint.upsert({
    where: { sessionId_id: key },
    create: { ...key, at, callId },
    update: { callId },
    select: { number: true },
  });
}

export async function removeCheckpoints({ tx, session }: Batch, ids?: string[]): Promise<void> {
  await tx.checkpoint.deleteMany({ where: { sessionId: session.id, id: { in: ids } } });
}

export async function storeCallCheckpoint(
  batch: Batch,
  report: ReportOf<'call_checkpoint' | 'call_changed'>,
): Promise<void> {
  const { type: _, callId, ...fields } = report;
  await batch.amendCall(callId, () => fields);
  if (report.checkpoint) batch.linkCheckpoint(report.checkpoint, callId);
}

export async function storeBeforeRestore(batch: Batch, at: Date, checkpoint: string): Promise<void> {
  await addCheckpoint(batch, at, checkpoint);
  batch.addEvent('checkpoint_saved', at, { checkpoint, summary: 'Restore' });
}

/** The agent has run `agent-guard undo`. */
export async function storeRestored(
  batch: Batch,
  at: Date,
  { checkpoint, restored }: ReportOf<'restored'>,
): Promise<void> {
  const { session, tx } = batch;
  await storeBeforeRestore(batch, at, restored.previous);
  batch.addEvent('checkpoint_restored', at, { checkpoint, ...restored, by: 'the agent' });
  await audit(tx, {
    actor: { via: 'session', id: session.personId, name: session.name },
    action: 'session.restored',
    sessionId: session.id,
    summary: `Restored checkpoint ${checkpoint} in ${session.name}`,
    details: { checkpoint, ...restored },
  });
}
