import { queryKeys } from '@/common/query-keys';
import { invalid } from '../../errors';
import { webAddressOf } from '../../protocol/web-address';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import { refuseIfStale } from '../http/stale';
import { findPerson } from '../people/team';
import { isRemote } from '../projects/schemas';
import { listNames } from '../vault/vault';
import { gitAuthorOf } from '../workspace/session-secrets';
import { setOwnValue } from './own-values';
import type { GitAuthorChange, GitView } from './schemas';

export async function readGit({ app, actor }: Context): Promise<GitView> {
  return {
    author: gitAuthorOf(await findPerson(app.db, actor.id)),
    tokens: await listNames(app.db, actor.id, 'git_token'),
  };
}

export async function setGitAuthor({ app, actor }: Context, { name, email, replaces }: GitAuthorChange): Promise<void> {
  authorize(actor, 'account.manage');
  await app.db.$transaction(async (tx) => {
    refuseIfStale(gitAuthorOf(await findPerson(tx, actor.id)), { name, email }, replaces);
    await tx.person.update({ where: { id: actor.id }, data: { gitName: name, gitEmail: email } });
    await audit(tx, { actor, action: 'value.stored', summary: `Now commits as ${name} <${email}>` });
  });
  app.live.publish([queryKeys.account], actor.id);
}

export function setGitToken(context: Context, server: string, token: string): Promise<void> {
  if (!isRemote(server)) throw invalid({ path: 'server', message: 'Must be a host name, such as github.com' });
  return setOwnValue(context, 'git_token', webAddressOf(server).origin, token);
}

export function removeGitToken(context: Context, origin: string): Promise<void> {
  return setOwnValue(context, 'git_token', origin);
}
