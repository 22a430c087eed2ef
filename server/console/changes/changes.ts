import path from 'node:path';
import type { Session } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import type { App, Context } from '../app';
import { findSession } from '../sessions/find';
import { runAccountJob } from '../workspace/account-jobs';
import { runAuditedJob, withCheckoutLock } from '../workspace/audited-jobs';
import { checkoutOf } from '../workspace/checkout';
import { pullRequestUrl } from './pull-request';
import type { ChangesView } from './schemas';

export async function readChanges(context: Context, id: string): Promise<ChangesView> {
  const { app } = context;
  const session = await findSession(context, id);
  const checkout = await checkoutOf(app, session);
  return {
    ...(await runAccountJob(app, session, 'changes', { ...checkout, branch: session.branch })),
    baseCommit: checkout.baseCommit,
    remote: await remoteOf(app, session),
  };
}

export async function readPatch(
  context: Context,
  id: string,
): Promise<{ name: string; patch: Uint8Array<ArrayBuffer> }> {
  const session = await findSession(context, id);
  const patch = await runAccountJob(context.app, session, 'patch', await checkoutOf(context.app, session));
  return { name: `${path.basename(session.branch)}.patch`, patch: Buffer.from(patch, 'base64') };
}

/** As the session's person, with their token, whoever asks. */
export async function commitAndPush(
  context: Context,
  id: string,
  message?: string,
): Promise<{ commit: string; pullRequestUrl: string }> {
  const { app } = context;
  const session = await findSession(context, id, 'session.change');
  const { branch, name } = session;
  const input = { ...(await checkoutOf(app, session)), branch, message: message || name };
  const remote = await remoteOf(app, session);
  if (!remote) throw new Refusal('conflict', 'This project has no remote to push to. Download a patch instead.');
  const { commit } = await withCheckoutLock(app, id, () =>
    runAuditedJob(context, session, 'push', input, { summary: `Pushed ${branch}`, details: { branch } }),
  );
  return { commit, pullRequestUrl: remote.pullRequestUrl };
}

async function remoteOf({ db }: App, { projectId, baseBranch, branch }: Session): Promise<ChangesView['remote']> {
  const { repository } = (await db.project.findFirst({ where: { id: String(projectId), source: 'remote' } })) ?? {};
  return repository ? { repository, pullRequestUrl: pullRequestUrl(repository, String(baseBranch), branch) } : null;
}
