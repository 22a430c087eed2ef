import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { GitAccess } from '../protocol/launch';
import { webAddressOf } from '../protocol/web-address';
import { identity } from './git';

type Variables = Record<string, string>;

/** `printf` is built into the shell, so the token is in no argument. Agent CLIs may drop a variable named like a token. */
const HELPER = `!f() { test "$1" != get || printf 'password=%s\\n' "$AGENT_GUARD_GIT_LOGIN"; }; f`;

/** What an SSH address shares with the server's other repositories. On Azure DevOps, with its project's. */
const SSH_START = /^ssh:\/\/[^/]+\/|^[\w.-]+@[\w.-]+:\/?/;
const AZURE_SSH_START = /^(ssh:\/\/|[\w.-]+@).*\//;

/** What git and gh need to act for the person. The token is offered to the repository's own server alone. */
export function gitEnvironment({ author, repository, token }: GitAccess, home: string): Variables {
  const common = { ...identity(author), GIT_TERMINAL_PROMPT: '0' };
  if (!repository) return common;
  const web = webAddressOf(repository);
  const settings: [string, string][] = [];
  const sshStart = repository.match(web.hostname === 'dev.azure.com' ? AZURE_SSH_START : SSH_START)?.[0];
  if (sshStart && (token || !hasSshKey(home))) settings.push([`url.${webAddressOf(sshStart)}.insteadOf`, sshStart]);
  if (token) {
    settings.push(
      // An empty helper drops any other, which might write the token to disk.
      [`credential.${web.origin}.helper`, ''],
      [`credential.${web.origin}.helper`, HELPER],
      [`credential.${web.origin}.username`, userNameFor(web.hostname, token)],
    );
  }
  return {
    ...common,
    // How `git -c` hands settings down. Other tools overwrite GIT_CONFIG_COUNT, or drop GIT_CONFIG_KEY_0 for its name.
    ...(settings.length > 0 && { GIT_CONFIG_PARAMETERS: settings.map((pair) => pair.map(quoted).join('=')).join(' ') }),
    ...(token && { AGENT_GUARD_GIT_LOGIN: token, ...ghVariables(web.host, token) }),
  };
}

/** Most servers ignore the name. Bitbucket wants one for a person's API token, and another for an access token. */
function userNameFor(hostname: string, token: string): string {
  if (hostname !== 'bitbucket.org') return 'x-access-token';
  return token.startsWith('ATAT') ? 'x-bitbucket-api-token-auth' : 'x-token-auth';
}

/** gh sends GH_TOKEN to github.com, so another server's token must never be in it. */
function ghVariables(host: string, token: string): Variables {
  if (host === 'github.com') return { GH_TOKEN: token };
  return /^(github|ghe)\./.test(host) ? { GH_HOST: host, GH_ENTERPRISE_TOKEN: token } : {};
}

function hasSshKey(home: string): boolean {
  const folder = path.join(home, '.ssh');
  return existsSync(folder) && readdirSync(folder).some((name) => name.startsWith('id_') || name === 'config');
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
