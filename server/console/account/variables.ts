import * as z from 'zod';
import type { Context } from '../app';
import { parseInput } from '../http/input';
import type { Page } from '../http/schemas';
import { type StoredName, variableNameSchema } from '../vault/schemas';
import { listNames } from '../vault/vault';
import { setOwnValue } from './own-values';

export async function listVariables({ app, actor }: Context): Promise<Page<StoredName>> {
  return { items: await listNames(app.db, actor.id, 'variable'), next: null };
}

export function setVariable(context: Context, name: string, value: string): Promise<void> {
  parseInput(z.object({ name: variableNameSchema }), { name });
  return setOwnValue(context, 'variable', name, value);
}

export function removeVariable(context: Context, name: string): Promise<void> {
  return setOwnValue(context, 'variable', name);
}
