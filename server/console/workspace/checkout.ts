import type { Session } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import type { InCheckout } from '../../protocol/account-jobs';
import type { App } from '../app';
import { refuseDeleted } from '../sessions/find';
import { listValues } from '../vault/values';

export async function checkoutOf(app: App, session: Session): Promise<InCheckout> {
  refuseDeleted(session);
  const { projectId, folder, baseCommit } = session;
  if (!projectId || !baseCommit) throw new Refusal('conflict', 'This session has no checkout.');
  return { folder, baseCommit, files: (await listValues(app, projectId, 'file')).map(({ name }) => name) };
}
