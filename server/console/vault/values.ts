// Reading what is stored.
import { guessValue } from '@/guard/secrets/guess';
import { namesSetting } from '@/guard/secrets/names';
import type { Prisma, StoredValue } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import type { App } from '../app';
import { NOUNS, type StoredKind, type StoredName, TEAM } from './schemas';
import { unseal } from './seal';

export interface OpenValue {
  kind: StoredKind;
  name: string;
  value: string;
  secret: boolean;
}

type Sealed = Pick<StoredValue, 'ownerId' | 'kind' | 'name' | 'sealed'> & { secret?: boolean | null };

/** For a value whose owner did not say. A secret stays one, and a plain setting stays one unless it looks like a secret. */
export function guessIsSecret(kind: StoredKind, name: string, value: string, wasSecret?: boolean): boolean {
  if (wasSecret || kind !== 'variable') return true;
  const guess = guessValue(name, value);
  return guess === 'unsure' ? wasSecret === undefined : guess === 'secret';
}

/** Undefined if it cannot be decrypted. */
export function openValue(app: App, { ownerId, kind, name, sealed, secret }: Sealed): OpenValue | undefined {
  try {
    const value = unseal(app.secret, [ownerId, kind, name], sealed);
    return { kind, name, value, secret: secret ?? guessIsSecret(kind, name, value) };
  } catch {
    return undefined;
  }
}

export function requireOpen(app: App, row: Sealed): OpenValue {
  const open = openValue(app, row);
  if (open) return open;
  const what = `${NOUNS[row.kind]} ${row.name}`;
  throw new Refusal('conflict', `The stored ${what} cannot be decrypted. Store it again, or remove it.`);
}

export async function openValues(app: App, ownerId: string | null): Promise<OpenValue[]> {
  const rows = ownerId ? await app.db.storedValue.findMany({ where: { ownerId } }) : [];
  return rows.map((row) => requireOpen(app, row));
}

/** The sessions that work with this owner's values. */
export function sessionsOf(ownerId: string): Prisma.SessionWhereInput {
  return ownerId === TEAM ? {} : { OR: [{ personId: ownerId }, { projectId: ownerId }] };
}

export async function listValues(app: App, ownerId: string, kind: StoredKind): Promise<StoredName[]> {
  const rows = await app.db.storedValue.findMany({ where: { ownerId, kind }, orderBy: { name: 'asc' } });
  return rows.map((row) => {
    const { name } = row;
    const { secret = true, value } = openValue(app, row) ?? {};
    // A value that was stored as write-only is shown on a guess only if its name bears the guess out.
    const isShown = !secret && (row.secret === false || namesSetting(name));
    return { name, updatedAt: row.updatedAt.toISOString(), secret, ...(isShown && { value }) };
  });
}
