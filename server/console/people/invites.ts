import type { Invite } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { newSecret, sha256 } from '../../secrets';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import type { Tx } from '../database/client';
import type { Page } from '../http/schemas';
import { asOwner } from './as-owner';
import { localOnlyFix } from './local-only';
import type { InviteInput, InviteView, OneTimeLink } from './schemas';

const INVITE_MS = 7 * 24 * 60 * 60 * 1000;
const include = { createdBy: { select: { name: true } } };

export function invite(context: Context, { role, note }: InviteInput): Promise<OneTimeLink & { id: string }> {
  const { app, actor } = context;
  const token = newSecret();
  const expiresAt = new Date(Date.now() + INVITE_MS);
  return asOwner(context, async (tx) => {
    const { id } = await tx.invite.create({
      data: { hash: sha256(token), role, note, expiresAt, createdById: actor.id },
    });
    const summary = `Invited ${note ?? 'someone'} as ${role}`;
    await audit(tx, { actor, action: 'person.invited', summary, details: { inviteId: id } });
    return { id, token, link: `${app.settings.url}/invite?token=${token}`, expiresAt: expiresAt.toISOString() };
  });
}

export async function listInvites({ app, actor }: Context): Promise<Page<InviteView> & { localOnlyFix?: string }> {
  authorize(actor, 'people.manage');
  const open = await app.db.invite.findMany({
    where: { expiresAt: { gt: new Date() } },
    orderBy: { createdAt: 'desc' },
    include,
  });
  return { items: open.map(viewOf), next: null, localOnlyFix: localOnlyFix(app.settings) };
}

export async function findInvite(tx: Tx, token: string): Promise<InviteView> {
  const found = await tx.invite.findUnique({ where: { hash: sha256(token), expiresAt: { gt: new Date() } }, include });
  if (!found) throw new Refusal('forbidden', 'This invite was used, was revoked or has expired. Ask for a new one.');
  return viewOf(found);
}

export function revokeInvite(context: Context, id: string): Promise<void> {
  return asOwner(context, async (tx) => {
    const found = await tx.invite.findUnique({ where: { id } });
    if (!found) throw new Refusal('not_found', 'This invite has already been used or revoked.');
    await tx.invite.delete({ where: { id } });
    const summary = `Revoked the invite for ${found.note ?? `a new ${found.role}`}`;
    await audit(tx, { actor: context.actor, action: 'person.invite_revoked', summary, details: { inviteId: id } });
  });
}

function viewOf({ id, role, note, expiresAt, createdBy }: Invite & { createdBy: { name: string } }): InviteView {
  return { id, role, note, invitedBy: createdBy.name, expiresAt: expiresAt.toISOString() };
}
