import { hashPassword, verifyPassword } from 'better-auth/crypto';
import { queryKeys } from '@/common/query-keys';
import type { Credential, Person } from '@/prisma/client/client';
import { invalid, Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import type { Tx } from '../database/client';
import { asOwner } from './as-owner';
import { limitPasswordAttempts } from './password-attempts';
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
    const key = { secret: app.secret, credential, maker: await findCredential(tx, actor.id) };
    return makeResetLink(app.settings.url, { personId, issuer: actor.id }, key);
  });
}

/** A link lasts only as long as its maker stays an owner and keeps their password. */
export async function findReset({ db, secret }: App, token: string): Promise<PersonalCredential & { madeBy: string }> {
  const { personId, issuer } = partiesOf(token);
  const credential = await db.credential.findFirst({ where: { userId: personId }, include: { person: true } });
  const maker = await db.credential.findFirst({
    where: { userId: issuer, person: { role: 'owner', removedAt: null } },
    include: { person: true },
  });
  const madeBy = issuer === COMMAND_LINE ? 'the command line' : maker?.person.name;
  if (!credential || !madeBy || !isValid(token, { secret, credential, maker })) throw spentLink();
  return { ...credential, madeBy };
}

/** A reset is the answer to a stolen account, so it also ends the ways back in that a thief could have made. */
export async function resetPassword(app: App, token: string, password: string): Promise<Cookies> {
  const found = await findReset(app, token);
  const { id, name, email } = found.person;
  const replaced = await replacePassword(app, found, password, async (tx) => {
    await tx.signIn.deleteMany({ where: { userId: id } });
    const tokens = await tx.apiToken.deleteMany({ where: { personId: id } });
    const invites = await tx.invite.deleteMany({ where: { createdById: id } });
    await audit(tx, {
      actor: { id, name, via: 'browser' },
      action: 'person.password_changed',
      summary: `Reset their password with a link from ${found.madeBy}`,
      details: { revokedTokens: tokens.count, revokedInvites: invites.count },
    });
  });
  if (!replaced) throw spentLink();
  app.live.publish([queryKeys.people]);
  return admit(app, { email, password });
}

/** Ends their other sign-ins. Tokens stay, so that a routine change breaks no script. */
export async function changePassword(
  { app, actor, signIn }: Context,
  { current, password }: PasswordChange,
): Promise<Cookies> {
  authorize(actor, 'account.manage');
  const credential = await findCredential(app.db, actor.id);
  const wrong = invalid({ path: 'current', message: 'This is not your current password' });
  const check = (): Promise<boolean> => verifyPassword({ hash: credential.password ?? '', password: current });
  if (!(await limitPasswordAttempts({ known: actor.id }, check))) throw wrong;
  const replaced = await replacePassword(app, credential, password, async (tx) => {
    await tx.signIn.deleteMany({ where: { userId: actor.id, id: { not: signIn?.id } } });
    await audit(tx, { actor, action: 'person.password_changed', summary: 'Changed their password' });
  });
  if (!replaced) throw wrong;
  return rememberBrowser(app, credential.person.email);
}

/** Returns false if another request replaced the password first. */
async function replacePassword(
  app: App,
  { userId, password: oldHash }: Credential,
  password: string,
  alongside: (tx: Tx) => Promise<void>,
): Promise<boolean> {
  const hash = await hashPassword(password);
  const replaced = await app.db.$transaction(async (tx) => {
    const { count } = await tx.credential.updateMany({
      where: { userId, password: oldHash },
      data: { password: hash },
    });
    if (count > 0) await alongside(tx);
    return count > 0;
  });
  app.browsers.disconnect(userId);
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
