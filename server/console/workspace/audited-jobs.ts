// Jobs that change a checkout or its remote. A job cannot share a transaction with its audit entry,
// so the entry is stored as pending first, and written when the job has ended, even after a crash.
import * as z from 'zod';
import type { AuditAction } from '@/common/audit-actions';
import type { PendingJob, Session } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import {
  ACCOUNT_JOBS,
  type AccountJobInput,
  type AccountJobReply,
  type AccountJobResult,
  accountJobReplySchema,
} from '../../protocol/account-jobs';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import { changeSession } from '../keepers/change-session';
import { storeBeforeRestore } from '../keepers/checkpoints';
import type { EventData } from '../sessions/event-types';
import { withSessionLock } from '../sessions/lock';
import { prepareJob, resultOf } from './account-jobs';

/** What each job leaves in the audit log and in Activity. */
const RECORDS = {
  push: { action: 'session.pushed', event: 'branch_pushed' },
  restore: { action: 'session.restored', event: 'checkpoint_restored' },
} as const satisfies Record<string, { action: AuditAction; event: keyof EventData }>;
type AuditedJobName = keyof typeof RECORDS;

const entrySchema = z.object({
  name: z.enum(Object.keys(RECORDS) as AuditedJobName[]),
  actor: z.object({ id: z.string(), name: z.string(), via: z.enum(['browser', 'token']) }),
  summary: z.string(),
  details: z.record(z.string(), z.unknown()),
});

/** The fields of the job's result join `details`, in the audit entry and in the event. */
type Entry = Pick<z.infer<typeof entrySchema>, 'summary' | 'details'>;

/**
 * Pushing, restoring and deleting never overlap, nor do they overlap a job from before a crash.
 * It is not the session's own lock, so that Stop never waits for a slow server.
 */
export function withCheckoutLock<Result>(app: App, sessionId: string, work: () => Promise<Result>): Promise<Result> {
  return withSessionLock(`checkout ${sessionId}`, async () => {
    const pending = await app.db.pendingJob.findUnique({ where: { sessionId } });
    if (pending) await finishJob(app, pending);
    return work();
  });
}

/** The caller holds the checkout's lock. */
export async function runAuditedJob<Name extends AuditedJobName>(
  { app, actor }: Context,
  session: Session,
  name: Name,
  input: AccountJobInput<Name>,
  entry: Entry,
): Promise<AccountJobResult<Name>> {
  const job = await prepareJob(app, session, name, input);
  const pending = await app.db.pendingJob.create({
    data: { sessionId: session.id, entry: JSON.stringify(entrySchema.parse({ name, actor, ...entry })) },
  });
  const { id } = pending;
  await app.supervisor
    .run('runDurableJob', { id, personId: session.personId, folder: session.folder, job })
    .catch(async (error: Refusal) => {
      // Any other code says that the job was not started.
      if (error.code === 'unavailable') return app.log.warn({ err: error }, 'an account job was cut short');
      await app.db.pendingJob.delete({ where: { id } });
      throw error;
    });
  const reply = await finishJob(app, pending);
  if (!reply) throw new Refusal('unavailable', `The ${name} was cut short, and may not have finished. Try again.`);
  return resultOf(name, reply);
}

/** At start-up: records the jobs that a crash left running or unrecorded. */
export async function finishPendingJobs(app: App): Promise<void> {
  const pending = await app.db.pendingJob.findMany();
  await Promise.all(pending.map(({ sessionId }) => withCheckoutLock(app, sessionId, async () => {})));
}

/** Waits for the job, and records it unless it said that it failed. Returns its reply, if it gave one. */
async function finishJob(app: App, { id, sessionId, entry }: PendingJob): Promise<unknown> {
  const { name, actor, summary, details } = entrySchema.parse(JSON.parse(entry));
  const { action, event } = RECORDS[name];
  const reply = parseReply(await app.supervisor.run('awaitDurableJob', { id }));
  await changeSession(app, sessionId, async (batch) => {
    await batch.tx.pendingJob.delete({ where: { id } });
    if (reply && 'failure' in reply) return;
    const result = ACCOUNT_JOBS[name].result.safeParse(reply?.result);
    const outcome = { ...details, ...(result.success ? result.data : { interrupted: true }) };
    if (result.success && 'previous' in result.data) await storeBeforeRestore(batch, new Date(), result.data.previous);
    if (result.success) batch.addEvent(event, new Date(), { ...outcome, by: actor.name } as EventData[typeof event]);
    await audit(batch.tx, {
      ...{ actor, action, sessionId, details: outcome },
      summary: result.success ? summary : `${summary} (cut short: it may not have finished)`,
    });
  });
  await app.supervisor.run('removeJobReply', { id });
  return reply;
}

function parseReply(text: string): AccountJobReply | undefined {
  try {
    return accountJobReplySchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
