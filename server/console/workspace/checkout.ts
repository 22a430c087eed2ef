import type { Session } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import type { InCheckout } from '../../protocol/account-jobs';
import type { App } from '../app';
import { listNames } from '../vault/vault';

export async function checkoutOf({ db }: App, { projectId, folder, baseCommit }: Session): Promise<InCheckout> {
  if (!projectId || !baseCommit) throw new Refusal('conflict', 'This session has no checkout.');
  return { folder, baseCommit, files: (await listNames(db, projectId, 'file')).map(({ name }) => name) };
}
