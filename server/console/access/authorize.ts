import { type Actor, can, type Permission, type Subject } from '@/common/permissions';
import { Refusal } from '../../errors';
import type { Context } from '../app';
import type { Tx } from '../database/client';

export function authorize(actor: Actor, permission: Permission, subject?: Subject): void {
  if (can(actor, permission, subject)) return;
  const browserWouldDo = can({ ...actor, via: 'browser' }, permission, subject);
  throw new Refusal(
    'forbidden',
    browserWouldDo ? 'A token can only read, launch and stop. Sign in to do this.' : 'Only an owner can do this.',
  );
}

/**
 * For a change that grants access. The caller is read again inside its transaction, so that a request which was
 * under way when they were demoted, removed or reset cannot leave them a way back in.
 */
export async function reauthorize(tx: Tx, { actor, signIn }: Context, permission: Permission): Promise<void> {
  authorize(actor, permission);
  const person = signIn && (await tx.signIn.findUnique({ where: { id: signIn.id } }).person());
  if (!person) throw new Refusal('signed_out', 'Sign in first.');
  authorize({ ...actor, role: person.role }, permission);
}

/** Passes an owner's long upload or download on, and cuts it off when they stop being an owner. */
export async function* whileOwner<Chunk>({ app, actor }: Context, chunks: AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
  const begun = new Date();
  for await (const chunk of chunks) {
    const { role, demotedAt, removedAt } = await app.db.person.findUniqueOrThrow({ where: { id: actor.id } });
    if (role !== 'owner' || removedAt || (demotedAt && demotedAt > begun))
      throw new Refusal('forbidden', 'Only an owner can do this.');
    yield chunk;
  }
}
