import { invalid } from '../../errors';
import { webAddressOf } from '../../protocol/web-address';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import { isRemote } from '../projects/schemas';
import { listNames, removeValue, storeValue } from '../vault/vault';
import type { GitAuthor, GitView } from './schemas';

export async function readGit({ app, actor }: Context): Promise<GitView> {
  const { name, email, gitName, gitEmail } = await app.db.person.findUniqueOrThrow({ where: { id: actor.id } });
  return {
    author: { name: gitName ?? name, email: gitEmail ?? email },
    tokens: await listNames(app.db, actor.id, 'git_token'),
  };
}

export async function setGitAuthor({ app, actor }: Context, { name, email }: GitAuthor): Promise<void> {
  authorize(actor, 'account.manage');
  await app.db.$transaction(async (tx) => {
    await tx.person.update({ where: { id: actor.id }, data: { gitName: name, gitEmail: email } });
    await audit(tx, { actor, action: 'value.stored', summary: `Now commits as ${name} <${email}>` });
  });
  app.changes.publish([['account']], actor.id);
}

export async function setGitToken(context: Context, server: string, token: string): Promise<void> {
  const { app, actor } = context;
  authorize(actor, 'account.manage');
  if (!isRemote(server)) throw invalid({ path: 'server', message: 'Must be a host name, such as github.com' });
  await storeValue(
    context,
    { ownerId: actor.id, kind: 'git_token', name: webAddressOf(server).origin },
    token,
    'their account',
  );
  app.changes.publish([['account']], actor.id);
}

export async function removeGitToken(context: Context, origin: string): Promise<void> {
  const { app, actor } = context;
  authorize(actor, 'account.manage');
  await removeValue(context, { ownerId: actor.id, kind: 'git_token', name: origin }, 'their account');
  app.changes.publish([['account']], actor.id);
}
