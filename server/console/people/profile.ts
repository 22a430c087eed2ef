import type { Actor } from '@/common/permissions';
import { queryKeys } from '@/common/query-keys';
import { invalid } from '../../errors';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import type { Tx } from '../database/client';
import { refuseIfStale } from '../http/stale';
import type { Profile, ProfileChange } from './schemas';
import { findPerson } from './team';

export async function readMe({ app, actor }: Context): Promise<Actor & Profile> {
  return { ...actor, email: (await findPerson(app.db, actor.id)).email };
}

export async function saveProfile({ app, actor }: Context, { replaces, ...profile }: ProfileChange): Promise<void> {
  authorize(actor, 'account.manage');
  await app.db.$transaction(async (tx) => {
    const before = await findPerson(tx, actor.id);
    refuseIfStale(before, profile, replaces);
    const changes = (['name', 'email'] as const).filter((field) => before[field] !== profile[field]);
    if (changes.length === 0) return;
    if (changes.includes('email')) await checkEmailFree(tx, profile.email);
    await tx.person.update({ where: { id: actor.id }, data: profile });
    const summary = `Changed their ${changes.map((field) => `${field} from ${before[field]} to ${profile[field]}`).join(' and ')}`;
    await audit(tx, { actor, action: 'person.profile_changed', summary });
  });
  app.live.publish([queryKeys.people, queryKeys.me, queryKeys.catalog]);
  // It is also their commit author, until they choose another.
  app.live.publish([queryKeys.git], actor.id);
}

export async function checkEmailFree(tx: Tx, email: string): Promise<void> {
  if (await tx.person.findUnique({ where: { email } })) {
    throw invalid({ path: 'email', message: 'Someone already uses this address' });
  }
}
