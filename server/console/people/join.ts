import { hashPassword } from 'better-auth/crypto';
import type { Role } from '@/common/permissions';
import { queryKeys } from '@/common/query-keys';
import { Refusal } from '../../errors';
import { sha256 } from '../../secrets';
import type { App } from '../app';
import { audit } from '../audit/write';
import type { Tx } from '../database/client';
import { findInvite } from './invites';
import { checkEmailFree } from './profile';
import type { JoinInput } from './schemas';

interface Admission {
  role: Role;
  summary: string;
}

export async function checkSetupLink({ setupToken }: App, tx: Tx, token: string): Promise<void> {
  if (!setupToken || (await tx.person.count()) > 0) {
    throw new Refusal('forbidden', 'This console already has an owner. Sign in, or ask them for an invite.');
  }
  if (sha256(token) !== sha256(setupToken)) {
    throw new Refusal('forbidden', 'Each start of the console prints a new set-up link. Open the latest one, whole.');
  }
}

export async function setUp(app: App, input: JoinInput): Promise<void> {
  await checkSetupLink(app, app.db, input.token);
  await join(app, input, async (tx) => {
    await checkSetupLink(app, tx, input.token);
    return { role: 'owner', summary: 'Set up the console as its first owner' };
  });
  app.setupToken = undefined;
}

export async function acceptInvite(app: App, input: JoinInput): Promise<void> {
  await findInvite(app.db, input.token);
  await join(app, input, async (tx) => {
    const { id, role, invitedBy } = await findInvite(tx, input.token);
    await tx.invite.delete({ where: { id } });
    return { role, summary: `Joined as ${role}, invited by ${invitedBy}` };
  });
}

/** Callers check the link first, so that a stranger cannot make us hash. `spendLink` is undone by any later refusal. */
async function join(
  app: App,
  { name, email, password }: JoinInput,
  spendLink: (tx: Tx) => Promise<Admission>,
): Promise<void> {
  const hash = await hashPassword(password);
  await app.db.$transaction(async (tx) => {
    const { role, summary } = await spendLink(tx);
    await checkEmailFree(tx, email);
    const { id } = await tx.person.create({ data: { name, email, role } });
    await tx.credential.create({ data: { userId: id, accountId: id, providerId: 'credential', password: hash } });
    await audit(tx, { actor: { id, name, via: 'browser' }, action: 'person.joined', summary, details: { email } });
  });
  app.live.publish([queryKeys.people, queryKeys.catalog]);
}
