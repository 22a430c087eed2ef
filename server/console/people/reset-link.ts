// A reset link is stored nowhere. It is signed together with the password that it replaces, so it works once,
// and the command line can make one without writing to the console's database.
import { sha256, sign } from '../../secrets';
import type { OneTimeLink } from './schemas';

const RESET_MS = 24 * 60 * 60 * 1000;

/** Stands in for the owner who made a link. */
export const COMMAND_LINE = 'cli';

interface Parties {
  personId: string;
  issuer: string;
}

export interface SigningKey {
  secret: string;
  credential: { password: string | null; updatedAt: Date };
  /** Its maker's credential. A link ends with that password, in case it was stolen, and with any later demotion. */
  maker?: { password: string | null; person: { demotedAt: Date | null } } | null;
}

export function makeResetLink(url: string, { personId, issuer }: Parties, key: SigningKey): OneTimeLink {
  const expires = Date.now() + RESET_MS;
  const token = signed([personId, issuer, String(expires)], key);
  return { token, link: `${url}/reset-password?token=${token}`, expiresAt: new Date(expires).toISOString() };
}

/** What a token claims. Nothing is proved until `isValid` says so. */
export function partiesOf(token: string): Parties {
  const [personId = '', issuer = ''] = token.split('.');
  return { personId, issuer };
}

export function isValid(token: string, key: SigningKey): boolean {
  const claims = token.split('.', 3);
  return sha256(token) === sha256(signed(claims, key)) && Number(claims[2]) > Date.now();
}

function signed(claims: string[], { secret, credential, maker }: SigningKey): string {
  const makerState = [maker?.password, maker?.person.demotedAt];
  const signature = sign(secret, ['reset link', claims, credential.password, credential.updatedAt, makerState]);
  return [...claims, signature].join('.');
}
