import { Refusal } from '../../errors';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import type { Tx } from '../database/client';
import type { StoredKind, StoredName } from './schemas';
import { seal, unseal } from './seal';

const MAX_PER_KIND = 100;
/** A program's whole environment must fit in about 2 MB. */
const MAX_SEALED_PER_KIND = 700_000;
const NOUNS: Record<StoredKind, string> = { variable: 'variable', file: 'file', git_token: 'git token for' };

export interface VaultScope {
  /** A person or a project. */
  ownerId: string;
  kind: StoredKind;
  name: string;
}

/** Names the owner for the audit log. It throws if they are gone, so that no secret is stored after their removal. */
type NameOwner = (tx: Tx) => Promise<string>;

export type Stored = Record<StoredKind, Record<string, string>>;

/** The caller has checked the permission. */
export async function storeValue(
  { app, actor }: Context,
  scope: VaultScope,
  value: string,
  nameOwner: NameOwner,
): Promise<void> {
  const { ownerId, kind, name } = scope;
  const sealed = seal(app.secret, [ownerId, kind, name], value);
  await app.db.$transaction(async (tx) => {
    const whose = await nameOwner(tx);
    const others = await tx.storedValue.findMany({ where: { ownerId, kind, name: { not: name } } });
    const size = others.reduce((sum, other) => sum + other.sealed.length, sealed.length);
    if (others.length >= MAX_PER_KIND || size > MAX_SEALED_PER_KIND)
      throw new Refusal(
        'too_large',
        `There is room for ${MAX_PER_KIND} of these, and 500 kB in all. Remove one first.`,
      );
    await tx.storedValue.upsert({
      where: { ownerId_kind_name: scope },
      create: { ...scope, sealed },
      update: { sealed },
    });
    await audit(tx, { actor, action: 'value.stored', summary: `Stored the ${NOUNS[kind]} ${name} in ${whose}` });
  });
}

export async function removeValue({ app, actor }: Context, scope: VaultScope, nameOwner: NameOwner): Promise<void> {
  const what = `${NOUNS[scope.kind]} ${scope.name}`;
  await app.db.$transaction(async (tx) => {
    const whose = await nameOwner(tx);
    const { count } = await tx.storedValue.deleteMany({ where: scope });
    if (count === 0) throw new Refusal('not_found', `There is no ${what}.`);
    await audit(tx, { actor, action: 'value.removed', summary: `Removed the ${what} from ${whose}` });
  });
}

export async function listNames(db: Tx, ownerId: string, kind: StoredKind): Promise<StoredName[]> {
  const rows = await db.storedValue.findMany({ where: { ownerId, kind }, orderBy: { name: 'asc' } });
  return rows.map(({ name, updatedAt }) => ({ name, updatedAt: updatedAt.toISOString() }));
}

export async function openValues({ db, secret }: App, ownerId: string | null): Promise<Stored> {
  const stored: Stored = { variable: {}, file: {}, git_token: {} };
  for (const { kind, name, sealed } of ownerId ? await db.storedValue.findMany({ where: { ownerId } }) : []) {
    try {
      stored[kind][name] = unseal(secret, [String(ownerId), kind, name], sealed);
    } catch {
      throw new Refusal(
        'conflict',
        `The stored ${NOUNS[kind]} ${name} cannot be decrypted. Store it again, or remove it.`,
      );
    }
  }
  return stored;
}
