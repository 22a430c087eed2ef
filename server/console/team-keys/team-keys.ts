import * as z from 'zod';
import { BASE_URL_VARIABLES, MODEL_KEY_VARIABLES } from '@/common/model-providers';
import { queryKeys } from '@/common/query-keys';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { parseInput } from '../http/input';
import type { Page } from '../http/schemas';
import { type NewValue, type StoredName, TEAM } from '../vault/schemas';
import { listValues } from '../vault/values';
import { changeValue, type ValueChange } from '../vault/vault';

/** Any other variable would have to be given to sessions, where members could read it. */
const NAMES = [...MODEL_KEY_VARIABLES, ...BASE_URL_VARIABLES];
const nameSchema = z.enum(NAMES, `Must be one of ${NAMES.join(', ')}`);
const keySchema = z.string().regex(/^[!-~]+$/, 'Must be the key alone, with no spaces');
const baseUrlSchema = z.url({ protocol: /^https?$/, error: 'Must be an http or https address' });

export async function listTeamVariables({ app, actor }: Context): Promise<Page<StoredName>> {
  authorize(actor, 'teamKeys.manage');
  return { items: await listValues(app, TEAM, 'variable'), next: null };
}

export function storeTeamVariable(context: Context, name: string, given: NewValue): Promise<void> {
  authorize(context.actor, 'teamKeys.manage');
  const isKey = MODEL_KEY_VARIABLES.includes(name);
  parseInput(z.object({ name: nameSchema }), { name });
  parseInput(z.object({ value: isKey ? keySchema : baseUrlSchema }), given);
  return change(context, name, { type: 'store', ...given, secret: isKey || given.secret });
}

export function removeTeamVariable(context: Context, name: string): Promise<void> {
  authorize(context.actor, 'teamKeys.manage');
  return change(context, name, { type: 'remove' });
}

async function change(context: Context, name: string, how: ValueChange): Promise<void> {
  await changeValue(context, { ownerId: TEAM, kind: 'variable', name }, how, async () => "the team's keys");
  context.app.live.publish([queryKeys.teamKeys, queryKeys.signIns]);
}
