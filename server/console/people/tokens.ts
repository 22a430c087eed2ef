import { queryKeys } from '@/common/query-keys';
import { Refusal } from '../../errors';
import { newSecret, sha256 } from '../../secrets';
import { authorize, reauthorize } from '../access/authorize';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import type { Page } from '../http/schemas';
import type { TokenView } from './schemas';

/** Lets the redactor and secret scanners know a token when they see one. */
const PREFIX = 'agt_';
const MAX_TOKENS = 50;
/** A busy script costs one write in this time, not one for each request. */
const LAST_USED_MS = 60_000;

export async function listTokens({ app, actor }: Context): Promise<Page<TokenView>> {
  authorize(actor, 'account.manage');
  const tokens = await app.db.apiToken.findMany({ where: { personId: actor.id }, orderBy: { createdAt: 'desc' } });
  const items = tokens.map(({ id, name, createdAt, lastUsedAt }) => ({
    id,
    name,
    createdAt: createdAt.toISOString(),
    lastUsedAt: lastUsedAt?.toISOString() ?? null,
  }));
  return { items, next: null };
}

export async function createToken(context: Context, name: string): Promise<{ id: string; token: string }> {
  const { app, actor } = context;
  const token = PREFIX + newSecret();
  const id = await app.db.$transaction(async (tx) => {
    await reauthorize(tx, context, 'account.manage');
    if ((await tx.apiToken.count({ where: { personId: actor.id } })) >= MAX_TOKENS) {
      throw new Refusal('conflict', `One person can have ${MAX_TOKENS} tokens. Revoke one first.`);
    }
    await audit(tx, { actor, action: 'person.token_created', summary: `Created the API token ${name}` });
    return (await tx.apiToken.create({ data: { name, hash: sha256(token), personId: actor.id } })).id;
  });
  app.live.publish([queryKeys.tokens], actor.id);
  return { id, token };
}

export async function revokeToken({ app, actor }: Context, id: string): Promise<void> {
  authorize(actor, 'account.manage');
  await app.db.$transaction(async (tx) => {
    const found = await tx.apiToken.findUnique({ where: { id, personId: actor.id } });
    if (!found) throw new Refusal('not_found', 'There is no such token.');
    await tx.apiToken.delete({ where: { id } });
    await audit(tx, { actor, action: 'person.token_revoked', summary: `Revoked the API token ${found.name}` });
  });
  app.browsers.disconnect(actor.id);
}

/** The id of the person whose token this is. */
export async function holderOf({ db, log }: App, token: string): Promise<string | undefined> {
  const found = await db.apiToken.findUnique({ where: { hash: sha256(token) } });
  if (found && Date.now() - (found.lastUsedAt?.getTime() ?? 0) > LAST_USED_MS) {
    await db.apiToken
      .updateMany({ where: { id: found.id }, data: { lastUsedAt: new Date() } })
      .catch((err: unknown) => log.warn({ err }, "a token's last use was not stored"));
  }
  return found?.personId;
}
