import * as z from 'zod';
import type { Context } from '../app';
import { parseInput } from '../http/input';
import type { Page } from '../http/schemas';
import { type StoredName, variableNameSchema } from '../vault/schemas';
import { listValues } from '../vault/values';
import type { ValueChange } from '../vault/vault';
import { changeOwnValue } from './own-values';

export async function listVariables({ app, actor }: Context): Promise<Page<StoredName>> {
  return { items: await listValues(app, actor.id, 'variable'), next: null };
}

export function changeVariable(context: Context, name: string, change: ValueChange): Promise<void> {
  if (change.type === 'store') parseInput(z.object({ name: variableNameSchema }), { name });
  return changeOwnValue(context, 'variable', name, change);
}
