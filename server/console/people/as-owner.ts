import { queryKeys } from '@/common/query-keys';
import { reauthorize } from '../access/authorize';
import type { Context } from '../app';
import type { Tx } from '../database/client';

/** Makes a change to people. */
export async function asOwner<Result>(context: Context, change: (tx: Tx) => Promise<Result>): Promise<Result> {
  const result = await context.app.db.$transaction(async (tx) => {
    await reauthorize(tx, context, 'people.manage');
    return change(tx);
  });
  context.app.live.publish([queryKeys.people]);
  return result;
}
