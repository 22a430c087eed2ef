import { queryKeys } from '@/common/query-keys';
import { invalid } from '../../errors';
import { webAddressOf } from '../../protocol/web-address';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import { refuseIfStale } from '../http/stale';
import { findPerson } from '../people/team';
import { isRemote } from '../projects/schemas';
import { listValues } from '../vault/values';
import { gitAuthorOf } from '../workspace/session-secrets';
import { changeOwnValue } from './own-values';
import type { GitAuthorChange, GitView, NewGitToken } from './schemas';

export async function readGit({ app, actor }: Context): Promise<GitView> {
  return {
    author: gitAuthorOf(await findPerson(app.db, actor.id)),
    tokens: await listValues(app, actor.id, 'git_token'),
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

export function setGitToken(context: Context, { server, token, replaces }: NewGitToken): Promise<void> {
  if (!isRemote(server)) throw invalid({ path: 'server', message: 'Must be a host name, such as github.com' });
  return changeOwnValue(context, 'git_token', webAddressOf(server).origin, { type: 'store', value: token, replaces });
}

export function removeGitToken(context: Context, origin: string): Promise<void> {
  return changeOwnValue(context, 'git_token', origin, { type: 'remove' });
}
