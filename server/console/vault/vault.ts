// Changing what is stored. The caller has checked the permission.
import type { StoredValue } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import type { Context } from '../app';
import { audit } from '../audit/write';
import type { Tx } from '../database/client';
import { refreshSecrets } from '../workspace/session-secrets';
import { retire } from './retired';
import { type NewValue, NOUNS, type Secrecy, type StoredKind } from './schemas';
import { seal } from './seal';
import { guessIsSecret, openValue, requireOpen, sessionsOf } from './values';

const MAX_PER_KIND = 100;
/** A program's whole environment must fit in about 2 MB. */
const MAX_SEALED_PER_KIND = 700_000;

export interface VaultScope {
  /** A person, a project or the team. */
  ownerId: string;
  kind: StoredKind;
  name: string;
}

/** Names the owner for the audit log. It throws if they are gone, so that no secret is stored after their removal. */
type NameOwner = (tx: Tx) => Promise<string>;

export type ValueChange = ({ type: 'store' } & NewValue) | ({ type: 'mark' } & Secrecy) | { type: 'remove' };

export async function changeValue(
  { app, actor }: Context,
  scope: VaultScope,
  change: ValueChange,
  nameOwner: NameOwner,
): Promise<void> {
  const { ownerId, kind, name } = scope;
  const what = `${NOUNS[kind]} ${name}`;
  const where = { ownerId_kind_name: scope };
  await app.db.$transaction(async (tx) => {
    const whose = await nameOwner(tx);
    const row = await tx.storedValue.findUnique({ where });
    const old = row ? openValue(app, row) : undefined;
    if (change.type !== 'remove') refuseIfUnseen(what, row, change.replaces);

    if (change.type === 'store') {
      const { value, secret = guessIsSecret(kind, name, value, old?.secret) } = change;
      const sealed = seal(app.secret, [ownerId, kind, name], value);
      await refuseIfFull(tx, scope, sealed);
      if (row && old?.secret && old.value !== value) await retire(tx, row);
      await tx.storedValue.upsert({ where, create: { ...scope, sealed, secret }, update: { sealed, secret } });
      const summary = `Stored the ${what} in ${whose}${secret ? '' : ', as a plain setting'}`;
      await audit(tx, { actor, action: 'value.stored', summary });
    } else if (!row) {
      throw new Refusal('not_found', `There is no ${what}.`);
    } else if (change.type === 'mark') {
      requireOpen(app, row);
      await tx.storedValue.update({ where, data: { secret: change.secret } });
      const summary = `Made the ${what} in ${whose} ${change.secret ? 'a secret' : 'a plain setting'}`;
      await audit(tx, { actor, action: 'value.stored', summary });
    } else {
      if (old?.secret) await retire(tx, row);
      await tx.storedValue.delete({ where });
      await audit(tx, { actor, action: 'value.removed', summary: `Removed the ${what} from ${whose}` });
    }
  });
  await refreshSecrets(app, sessionsOf(ownerId));
}

/** For a person or project that is being removed. */
export async function eraseValues(tx: Tx, ownerId: string): Promise<void> {
  await tx.storedValue.deleteMany({ where: { ownerId } });
  await tx.retiredSecret.deleteMany({ where: { ownerId } });
}

function refuseIfUnseen(what: string, row: StoredValue | null, replaces: NewValue['replaces']): void {
  if (replaces === undefined || replaces?.updatedAt === row?.updatedAt.toISOString()) return;
  if (replaces !== null)
    throw new Refusal(
      'conflict',
      `The ${what} was ${row ? 'changed' : 'removed'} meanwhile. Close this, and look again.`,
    );
  const message = `There is already a ${what}. Change that one in the list.`;
  throw new Refusal('conflict', message, [{ path: row?.kind === 'git_token' ? 'server' : 'name', message }]);
}

async function refuseIfFull(tx: Tx, { ownerId, kind, name }: VaultScope, sealed: string): Promise<void> {
  const others = await tx.storedValue.findMany({ where: { ownerId, kind, name: { not: name } } });
  const size = others.reduce((sum, other) => sum + other.sealed.length, sealed.length);
  if (others.length >= MAX_PER_KIND || size > MAX_SEALED_PER_KIND)
    throw new Refusal('too_large', `There is room for ${MAX_PER_KIND} of these, and 500 kB in all. Remove one first.`);
}
