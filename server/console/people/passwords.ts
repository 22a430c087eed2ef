import { hashPassword, verifyPassword } from 'better-auth/crypto';
import type { Credential, Person } from '@/prisma/client/client';
import { invalid, Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import type { Tx } from '../database/client';
import { asOwner } from './as-owner';
import { limitGuesses } from './guesses';
import { COMMAND_LINE, isValid, makeResetLink, partiesOf } from './reset-link';
import type { OneTimeLink, PasswordChange } from './schemas';
import { admit, type Cookies, rememberBrowser } from './sign-in';

type PersonalCredential = Credential & { person: Person };

export function issueResetLink(context: Context, personId: string): Promise<OneTimeLink> {
  const { app, actor } = context;
  return asOwner(context, async (tx) => {
    const { id, person } = await findCredential(tx, personId);
    // Links are signed with this time, so moving it ends the earlier ones.
    const credential = await tx.credential.update({ where: { id }, data: { updatedAt: new Date() } });
    const summary = `Made a password reset link for ${person.name}`;
    await audit(tx, { actor, action: 'person.reset_link_made', summary, details: { personId } });
    return makeResetLink(app.settings.url, { personId, issuer: actor.id }, { secret: app.secret, credential });
  });
}

/** A link lasts only as long as its maker is an owner. */
export async function findReset({ db, secret }: App, token: string): Promise<PersonalCredential & { madeBy: string }> {
  const { personId, issuer } = partiesOf(token);
  const credential = await db.credential.findFirst({ where: { userId: personId }, include: { person: true } });
  const madeBy =
    issuer === COMMAND_LINE
      ? 'the command line'
      : (await db.person.findUnique({ where: { id: issuer, role: 'owner', removedAt: null } }))?.name;
  if (!credential || !madeBy || !isValid(token, { secret, credential })) throw spentLink();
  return { ...credential, madeBy };
}

export async function resetPassword(app: App, token: string, password: string): Promise<Cookies> {
  const found = await findReset(app, token);
  const summary = `Reset their password with a link from ${found.madeBy}`;
  if (!(await replacePassword(app, found, { password, summary }))) throw spentLink();
  return admit(app, { email: found.person.email, password });
}

export async function changePassword(
  { app, actor }: Context,
  { current, password }: PasswordChange,
  headers: Headers,
): Promise<Cookies> {
  authorize(actor, 'account.manage');
  const credential = await findCredential(app.db, actor.id);
  const wrong = invalid({ path: 'current', message: 'This is not your current password' });
  const check = (): Promise<boolean> => verifyPassword({ hash: credential.password ?? '', password: current });
  if (!(await limitGuesses({ known: actor.id }, check))) throw wrong;
  const keep = (await app.auth.api.getSession({ headers }))?.session.id;
  if (!(await replacePassword(app, credential, { password, summary: 'Changed their password', keep }))) throw wrong;
  return rememberBrowser(app, credential.person.email);
}

/** Ends every sign-in but `keep`. Returns false if another request replaced the password first. */
async function replacePassword(
  app: App,
  { person: { id, name }, password: oldHash }: PersonalCredential,
  { password, summary, keep }: { password: string; summary: string; keep?: string },
): Promise<boolean> {
  const hash = await hashPassword(password);
  const replaced = await app.db.$transaction(async (tx) => {
    const { count } = await tx.credential.updateMany({
      where: { userId: id, password: oldHash },
      data: { password: hash },
    });
    if (count === 0) return false;
    await tx.signIn.deleteMany({ where: { userId: id, id: { not: keep } } });
    await audit(tx, { actor: { id, name, via: 'browser' }, action: 'person.password_changed', summary });
    return true;
  });
  app.browsers.disconnect(id);
  return replaced;
}

async function findCredential(tx: Tx, personId: string): Promise<PersonalCredential> {
  const credential = await tx.credential.findFirst({ where: { userId: personId }, include: { person: true } });
  if (!credential) throw new Refusal('not_found', 'There is no such person.');
  return credential;
}

function spentLink(): Refusal {
  return new Refusal('forbidden', 'This link was used, was replaced or has expired. Ask an owner for a new one.');
}
