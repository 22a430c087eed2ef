import { can } from '@/common/permissions';
import { queryKeys } from '@/common/query-keys';
import { counted } from '@/common/text';
import { Refusal } from '../../../errors';
import { authorize } from '../../access/authorize';
import type { Context } from '../../app';
import { audit } from '../../audit/write';
import { seal } from '../../vault/seal';
import type { WebhookView } from '../schemas';
import { testMessage } from './message';
import { SEALED_AS, send, skipWaiting } from './sender';

export async function readWebhook({ app, actor }: Context): Promise<{ webhook: WebhookView | null }> {
  authorize(actor, 'webhook.manage');
  const row = await app.db.webhook.findFirst();
  return {
    webhook: row && { id: row.id, setBy: row.setBy, triedAt: row.triedAt?.toISOString() ?? null, error: row.error },
  };
}

/** For those who can mend it. */
export async function webhookProblems({ app, actor }: Context): Promise<string[]> {
  const row = can(actor, 'webhook.manage') ? await app.db.webhook.findFirst() : null;
  if (!row?.error) return [];
  return [`The team webhook is failing. ${row.error} Test or replace it under Inbox → Notifications.`];
}

/** Without a `url`, removes it. */
export async function setWebhook(
  { app, actor }: Context,
  { url, replaces }: { url?: string; replaces?: string | null },
): Promise<void> {
  authorize(actor, 'webhook.manage');
  // A first webhook starts with what happens next. One that replaces another takes over its queue.
  if (url && !(await app.db.webhook.count())) await skipWaiting(app.db);
  await app.db.$transaction(async (tx) => {
    const stored = await tx.webhook.findFirst();
    if (replaces !== undefined && replaces !== (stored?.id ?? null)) {
      const change = stored ? `${stored.setBy} set the webhook` : 'The webhook was removed';
      throw new Refusal('conflict', `${change} meanwhile, so nothing was changed. Try again if you still mean to.`);
    }
    await tx.webhook.deleteMany();
    if (url) await tx.webhook.create({ data: { sealedUrl: seal(app.secret, SEALED_AS, url), setBy: actor.name } });
    await audit(tx, { actor, action: 'webhook.changed', summary: url ? 'Set the webhook' : 'Removed the webhook' });
  });
  app.live.publish([queryKeys.webhook, queryKeys.status]);
}

export async function testWebhook({ app, actor }: Context): Promise<{ error: string | null }> {
  authorize(actor, 'webhook.manage');
  const webhook = await app.db.webhook.findFirst();
  if (!webhook) throw new Refusal('not_found', 'No webhook is set.');
  const wait = Math.ceil(((webhook.retryAt?.getTime() ?? 0) - Date.now()) / 1000);
  if (wait > 0)
    throw new Refusal('conflict', `The webhook asked for a pause. Try again in ${counted(wait, 'second')}.`);
  return { error: await send(app, webhook, testMessage(actor.name, app.settings.url)) };
}
