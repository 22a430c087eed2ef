import type { Session } from '@/prisma/client/client';
import { invalid, Refusal } from '../../errors';
import type { AccountJobResult } from '../../protocol/account-jobs';
import type { App, Context } from '../app';
import { toPage } from '../database/pages';
import type { Page } from '../http/schemas';
import { leaveOutOf } from '../projects/leave-out';
import { findSession } from '../sessions/find';
import { runAccountJob } from '../workspace/account-jobs';
import { runAuditedJob, withCheckoutLock } from '../workspace/audited-jobs';
import { checkoutOf } from '../workspace/checkout';
import type { CheckpointItem, CheckpointView, RestoreRequest } from './schemas';

export async function listCheckpoints(
  context: Context,
  id: string,
  { cursor, limit }: { cursor?: number; limit: number },
): Promise<Page<CheckpointItem>> {
  await findSession(context, id);
  const rows = await context.app.db.checkpoint.findMany({
    where: { sessionId: id, number: { lt: cursor } },
    orderBy: { number: 'desc' },
    take: limit + 1,
  });
  return toPage(
    rows,
    limit,
    ({ id, at, callId }) => ({ id, at: at.toISOString(), callId: callId ?? undefined }),
    (row) => row.number,
  );
}

export async function readCheckpoint(
  context: Context,
  id: string,
  checkpoint: string,
  until?: string,
): Promise<CheckpointView> {
  const { app } = context;
  const session = await findSession(context, id);
  const checkout = await checkoutOf(app, session);
  await requireCheckpoints(app, session, checkpoint, until);
  return runAccountJob(app, session, 'showCheckpoint', { ...checkout, checkpoint, until });
}

/** With `until`, it undoes only what changed from `checkpoint` up to there. */
export async function restoreCheckpoint(
  context: Context,
  id: string,
  checkpoint: string,
  { paths, until }: RestoreRequest,
): Promise<AccountJobResult<'restore'>> {
  const { app, actor } = context;
  const session = await findSession(context, id, 'session.change');
  return withCheckoutLock(app, id, async () => {
    const checkout = await checkoutOf(app, await findSession(context, id));
    await requireCheckpoints(app, session, checkpoint, until);
    const project = await app.db.project.findUniqueOrThrow({ where: { id: String(session.projectId) } });
    const input = { ...checkout, checkpoint, until, paths, by: actor.name, leaveOut: leaveOutOf(project) };
    const act = until ? 'Undid the changes after' : 'Restored';
    const summary = `${act} checkpoint ${checkpoint.slice(0, 10)} in ${session.name}`;
    return runAuditedJob(context, session, 'restore', input, { summary, details: { checkpoint, until, paths } });
  });
}

async function requireCheckpoints({ db }: App, session: Session, checkpoint: string, until?: string): Promise<void> {
  const find = (id: string) => db.checkpoint.findUnique({ where: { sessionId_id: { sessionId: session.id, id } } });
  const [first, last] = [await find(checkpoint), await find(until ?? checkpoint)];
  if (!first || !last)
    throw new Refusal('not_found', 'There is no such checkpoint. Old ones are removed to make room for newer ones.');
  if (until && (last.number <= first.number || checkpoint.length !== until.length))
    throw invalid({ path: 'until', message: 'Must be a later checkpoint' });
}
