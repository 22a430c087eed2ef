import { queryKeys } from '@/common/query-keys';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import type { Tx } from '../database/client';
import { findPerson } from '../people/team';
import type { StoredKind } from '../vault/schemas';
import { changeValue, type ValueChange } from '../vault/vault';

export async function changeOwnValue(
  context: Context,
  kind: StoredKind,
  name: string,
  change: ValueChange,
): Promise<void> {
  const { app, actor } = context;
  authorize(actor, 'account.manage');
  const scope = { ownerId: actor.id, kind, name };
  const nameOwner = (tx: Tx): Promise<string> => findPerson(tx, actor.id).then(() => 'their account');
  await changeValue(context, scope, change, nameOwner);
  app.live.publish([queryKeys.account], actor.id);
}
