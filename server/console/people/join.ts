import { hashPassword } from 'better-auth/crypto';
import { invalid, Refusal } from '../../errors';
import { newSecret, sha256 } from '../../secrets';
import { authorize } from '../access/authorize';
import type { Role } from '../access/permissions';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import type { Tx } from '../database/client';
import type { JoinInput } from './schemas';

const INVITE_MS = 7 * 24 * 60 * 60 * 1000;

export async function setUp(app: App, input: JoinInput): Promise<void> {
  const used = new Refusal(
    'forbidden',
    'This set-up link is not valid. It works once, and a restart prints a new one.',
  );
  if (!app.setupToken || sha256(input.token) !== sha256(app.setupToken)) throw used;
  await join(app, input, async (tx) => {
    if ((await tx.person.count()) > 0) throw used;
    return 'owner';
  });
  app.setupToken = undefined;
}

export async function invite({ app, actor }: Context, role: Role): Promise<{ token: string }> {
  authorize(actor, 'people.manage');
  const token = newSecret();
  await app.db.$transaction(async (tx) => {
    await tx.invite.create({ data: { hash: sha256(token), role, expiresAt: new Date(Date.now() + INVITE_MS) } });
    await audit(tx, { actor, action: 'person.invited', summary: `Made an invite link for a new ${role}` });
  });
  return { token };
}

export function acceptInvite(app: App, input: JoinInput): Promise<void> {
  return join(app, input, async (tx) => {
    const found = await tx.invite.findUnique({ where: { hash: sha256(input.token), expiresAt: { gt: new Date() } } });
    if (!found) throw new Refusal('forbidden', 'This invite has been used or has expired. Ask an owner for a new one.');
    return (await tx.invite.delete({ where: { id: found.id } })).role;
  });
}

async function join(app: App, { name, email, password }: JoinInput, useLink: (tx: Tx) => Promise<Role>): Promise<void> {
  const hash = await hashPassword(password);
  await app.db.$transaction(async (tx) => {
    const role = await useLink(tx);
    if (await tx.person.findUnique({ where: { email } }))
      throw invalid({ path: 'email', message: 'Someone already uses this address' });
    const { id } = await tx.person.create({ data: { name, email, role } });
    await tx.credential.create({ data: { userId: id, accountId: id, providerId: 'credential', password: hash } });
    await audit(tx, { actor: { id, name, via: 'browser' }, action: 'person.joined', summary: `Joined as ${role}` });
  });
  app.changes.publish([['people']]);
}
