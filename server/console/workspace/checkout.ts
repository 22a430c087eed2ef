import type { Session } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import type { InCheckout } from '../../protocol/account-jobs';
import type { App } from '../app';
import { listValues } from '../vault/values';

export async function checkoutOf(app: App, { projectId, folder, baseCommit }: Session): Promise<InCheckout> {
  if (!projectId || !baseCommit) throw new Refusal('conflict', 'This session has no checkout.');
  return { folder, baseCommit, files: (await listValues(app, projectId, 'file')).map(({ name }) => name) };
}
