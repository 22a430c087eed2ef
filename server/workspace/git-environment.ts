import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { quote } from 'shlex';
import type { GitAccess } from '../protocol/launch';
import { webAddressOf } from '../protocol/web-address';
import { identity } from './git';

type Variables = Record<string, string>;
type Setting = [name: string, value: string];

export const STAND_IN_HEADER = 'agent-guard-stand-in';

/** How a sandbox's git reaches the gateway, which has the token. */
export interface GitRoute {
  /** Takes the place of the git host's origin. */
  origin: string;
  proxy?: string;
  standIn: string;
}

/** What an SSH address shares with the server's other repositories. On Azure DevOps, with its project's. */
const SSH_START = /^ssh:\/\/[^/]+\/|^[\w.-]+@[\w.-]+:\/?/;
const AZURE_SSH_START = /^(ssh:\/\/|[\w.-]+@).*\//;
const WEB_START = /^https?:\/\/[^/]+\//;

/** What git needs to act for the person. Without a route, it can only work in the checkout. */
export function gitEnvironment(access: GitAccess, home: string, route?: GitRoute): Variables {
  const common = { ...identity(access.author), GIT_TERMINAL_PROMPT: '0' };
  const { repository, token } = access;
  if (!repository || !route) return common;
  const { origin } = webAddressOf(repository);
  const settings: Setting[] = [
    ...startsOf(repository, Boolean(token) || !hasSshKey(home)).map(
      (start): Setting => [`url.${route.origin}${webAddressOf(start).pathname}.insteadOf`, start],
    ),
    [`http.${route.origin}.proxy`, route.proxy ?? ''],
    [`http.${route.origin}.extraHeader`, `${STAND_IN_HEADER}: ${route.standIn}`],
    // A push may wait for a person.
    [`http.${route.origin}.lowSpeedLimit`, '0'],
  ];
  if (!token && route.origin !== origin) {
    // The person may have signed in by hand. Git would look for that login under the gateway's address.
    const helper = `!f() { test "$1" != get || printf 'url=%s\\n' ${quote(origin)} | git credential fill; }; f`;
    settings.push([`credential.${route.origin}.helper`, helper]);
  }
  // How `git -c` hands settings down. Other tools overwrite GIT_CONFIG_COUNT, or drop GIT_CONFIG_KEY_0 for its name.
  return { ...common, GIT_CONFIG_PARAMETERS: settings.map((pair) => pair.map(quoted).join('=')).join(' ') };
}

/** The ways to begin an address on the repository's host. A submodule may use another than the project does. */
function startsOf(repository: string, withSsh: boolean): string[] {
  const { origin, hostname } = webAddressOf(repository);
  const ownSsh = repository.match(hostname === 'dev.azure.com' ? AZURE_SSH_START : SSH_START)?.[0];
  const usualSsh = hostname.startsWith('[') ? [] : [`git@${hostname}:`, `ssh://git@${hostname}/`];
  const starts = [`${origin}/`, repository.match(WEB_START)?.[0], ...(withSsh ? [ownSsh, ...usualSsh] : [])];
  return [...new Set(starts.filter((start) => start !== undefined))];
}

/** gh goes through the gateway where the person has a token for a host that is GitHub's, or that GH_HOST names. */
export function ghEnvironment(
  { repository, token }: GitAccess,
  { standIn }: GitRoute,
  folder: string,
  variables: Variables,
): Variables {
  if (!repository || !token) return {};
  const { hostname } = webAddressOf(repository);
  if (hostname === 'github.com') return { GH_CONFIG_DIR: folder, GH_TOKEN: standIn };
  if (hostname.endsWith('.ghe.com')) return { GH_CONFIG_DIR: folder, GH_HOST: hostname, GH_TOKEN: standIn };
  const isEnterprise = /^(github|ghe)\./.test(hostname) || variables.GH_HOST?.split(':')[0] === hostname;
  return isEnterprise ? { GH_CONFIG_DIR: folder, GH_HOST: hostname, GH_ENTERPRISE_TOKEN: standIn } : {};
}

/** With a version, since gh would otherwise try to bring the file up to date. */
export function ghConfig(socket: string): string {
  return `version: "1"\nhttp_unix_socket: ${JSON.stringify(socket)}\n`;
}

function hasSshKey(home: string): boolean {
  const folder = path.join(home, '.ssh');
  return existsSync(folder) && readdirSync(folder).some((name) => name.startsWith('id_') || name === 'config');
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
