import * as z from 'zod';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { parseInput } from '../http/input';
import type { Page } from '../http/schemas';
import { type StoredName, variableNameSchema } from '../vault/schemas';
import { listNames, removeValue, storeValue } from '../vault/vault';

export async function listVariables({ app, actor }: Context): Promise<Page<StoredName>> {
  return { items: await listNames(app.db, actor.id, 'variable'), next: null };
}

export async function setVariable(context: Context, name: string, value: string): Promise<void> {
  const { app, actor } = context;
  authorize(actor, 'account.manage');
  parseInput(z.object({ name: variableNameSchema }), { name });
  await storeValue(context, { ownerId: actor.id, kind: 'variable', name }, value, 'their account');
  app.changes.publish([['account']], actor.id);
}

export async function removeVariable(context: Context, name: string): Promise<void> {
  const { app, actor } = context;
  authorize(actor, 'account.manage');
  await removeValue(context, { ownerId: actor.id, kind: 'variable', name }, 'their account');
  app.changes.publish([['account']], actor.id);
}
