// Where a request from the sandbox goes, and as whom. The token is added here and nowhere else.
import type { IncomingMessage } from 'node:http';
import { type GitRoute, STAND_IN_HEADER } from '../../workspace/git-environment';
import { isStandIn } from '../stand-ins';

export class Forbidden extends Error {}

export interface Target {
  url: URL;
  isGitHost: boolean;
  authorization?: string;
  /** The token, in each form that `authorization` has it. Empty if the client sent credentials of its own, or none. */
  secrets: string[];
  /** An address in the host's answer, as this client must ask for it. */
  inSandbox(address: string): string;
}

export interface GitHost {
  /** Its origin. */
  address: URL;
  route: GitRoute;
  token?: string;
}

/** Without namespaces, anyone on the machine can reach git's port. So each request must bring the stand-in. */
export function targetOfGit({ url = '', headers }: IncomingMessage, { address, route, token }: GitHost): Target {
  if (!isStandIn(String(headers[STAND_IN_HEADER]), route.standIn))
    throw new Forbidden('This is not the stand-in of this session.');
  const asked = new URL(url, route.origin);
  if (asked.origin !== new URL(route.origin).origin) throw new Forbidden(`Only ${address.host} is reached this way.`);
  const target = {
    url: new URL(address.origin + asked.pathname + asked.search),
    isGitHost: true,
    inSandbox(named: string): string {
      const { origin, pathname, search } = new URL(named);
      return origin === address.origin ? route.origin + pathname + search : named;
    },
  };
  // Git LFS may have been given credentials for one file.
  if (headers.authorization || !token) return { ...target, authorization: headers.authorization, secrets: [] };
  const login = Buffer.from(`${userNameFor(address.hostname, token)}:${token}`).toString('base64');
  return { ...target, authorization: `Basic ${login}`, secrets: [token, login] };
}

/** gh sends everything to its socket as plain HTTP, even a download from another host to which it was redirected. */
export function targetOfGh({ url = '', headers }: IncomingMessage, { address, route, token }: GitHost): Target {
  const { host, authorization } = headers;
  if (!url.startsWith('/')) throw new Forbidden('This is no proxy.');
  const { origin } = host === address.hostname || host === address.host ? address : new URL(`https://${host}`);
  const isGitHost = originsOf(address).includes(origin);
  const target = { url: new URL(origin + url), isGitHost, secrets: [], inSandbox: (named: string) => named };
  if (!isStandIn(String(authorization?.split(' ')[1]), route.standIn)) return { ...target, authorization };
  return isGitHost && token ? { ...target, authorization: `token ${token}`, secrets: [token] } : target;
}

/** GitHub's own servers have the API under other names. */
function originsOf({ origin, hostname }: URL): string[] {
  const isGitHub = hostname === 'github.com' || hostname.endsWith('.ghe.com');
  return isGitHub ? [origin, `https://api.${hostname}`, `https://uploads.${hostname}`] : [origin];
}

/** Most servers ignore the name. Bitbucket wants one for a person's API token, and another for an access token. */
function userNameFor(hostname: string, token: string): string {
  if (hostname !== 'bitbucket.org') return 'x-access-token';
  return token.startsWith('ATAT') ? 'x-bitbucket-api-token-auth' : 'x-token-auth';
}
