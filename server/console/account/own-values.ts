import { queryKeys } from '@/common/query-keys';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import type { Tx } from '../database/client';
import { findPerson } from '../people/team';
import type { StoredKind } from '../vault/schemas';
import { removeValue, storeValue } from '../vault/vault';

/** Without a `value`, removes it. */
export async function setOwnValue(context: Context, kind: StoredKind, name: string, value?: string): Promise<void> {
  const { app, actor } = context;
  authorize(actor, 'account.manage');
  const scope = { ownerId: actor.id, kind, name };
  const nameOwner = (tx: Tx): Promise<string> => findPerson(tx, actor.id).then(() => 'their account');
  await (value === undefined ? removeValue(context, scope, nameOwner) : storeValue(context, scope, value, nameOwner));
  app.live.publish([queryKeys.account], actor.id);
}
