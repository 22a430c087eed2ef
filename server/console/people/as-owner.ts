import { authorize } from '../access/authorize';
import type { Context } from '../app';
import type { Tx } from '../database/client';

/**
 * Makes a change to people. The caller's role is read again inside the transaction,
 * so a request that was under way when they were demoted or removed cannot win the role back.
 */
export async function asOwner<Result>({ app, actor }: Context, change: (tx: Tx) => Promise<Result>): Promise<Result> {
  const result = await app.db.$transaction(async (tx) => {
    const current = await tx.person.findUnique({ where: { id: actor.id, removedAt: null }, select: { role: true } });
    authorize({ ...actor, role: current?.role ?? 'member' }, 'people.manage');
    return change(tx);
  });
  app.changes.publish([['people']]);
  return result;
}
