import { can, type Permission } from '@/common/permissions';
import type { Session } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { Context } from '../app';

/** To someone who may not read it, a session does not exist. */
export async function findSession(
  { app, actor }: Context,
  id: string,
  permission: Permission = 'session.read',
): Promise<Session> {
  const session = await app.db.session.findUnique({ where: { id } });
  if (!session || !can(actor, 'session.read', session)) throw new Refusal('not_found', 'There is no such session.');
  authorize(actor, permission, session);
  return session;
}

export function refuseDeleted({ deletedAt }: Session): void {
  if (deletedAt) throw new Refusal('conflict', 'This session was deleted, and its files are gone.');
}
