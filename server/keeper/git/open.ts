import type { Server } from 'node:net';
import type { Dialer } from '../../gateway/dialer';
import type { Dial } from '../../gateway/forwarder';
import { dialAdmitted, type Warden } from '../../gateway/gateway';
import { GitGateway } from '../../gateway/git/gateway';
import { type GitListener, listenForGit } from '../../gateway/git/listener';
import type { KeeperStart } from '../../protocol/launch';
import { ghEnvironment, gitEnvironment } from '../../workspace/git-environment';
import type { SessionRepo } from '../../workspace/session-repo';
import type { Link } from '../link';
import type { Opened } from '../set-up';
import type { GitGateParts } from './git-gate';
import { SessionWarden } from './warden';

export interface GitWay {
  /** What git and gh get in place of the token. */
  variables: Record<string, string>;
  /** Only for a project with a git host. */
  listener?: GitListener;
}

/** Comes first, since the session's variables name the port. */
export async function prepareGit(
  { launch, account, environment }: KeeperStart,
  { sandbox, paths }: Opened,
): Promise<GitWay> {
  const variables = { ...environment, ...launch.variables };
  const access = launch.checkout?.git;
  if (!access?.repository) return { variables: access ? gitEnvironment(access, account.home) : {} };
  const listener = await listenForGit(access.repository, sandbox.network, variables);
  return {
    listener,
    variables: {
      ...gitEnvironment(access, account.home, listener.route),
      ...ghEnvironment(access, listener.route, paths.ghConfig, variables),
    },
  };
}

export interface GitParts extends GitGateParts {
  dialer: Dialer;
  network?: Warden;
  ghServer: Server;
  link: Link;
  repo: SessionRepo;
  env: Record<string, string>;
}

/** Puts the gateway behind that port and behind gh's socket. */
export function openGit({ launch }: KeeperStart, { listener }: GitWay, parts: GitParts): SessionWarden | undefined {
  const { checkout } = launch;
  if (!listener || !checkout?.git.repository) return void parts.ghServer.on('connection', (client) => client.destroy());
  const { dialer, env, ghServer, link, network, repo } = parts;
  const dial: Dial = async (to) => {
    if (!network) return dialer.dial(to);
    const socket = await dialAdmitted(dialer, network, to);
    network.connected?.(to, socket);
    return socket;
  };
  const { git, branch, baseCommit, files, secrets = [] } = checkout;
  const guarded = { repo, baseCommit, secrets, files: Object.keys(files) };
  const warden = new SessionWarden({ repository: checkout.git.repository, branch }, guarded, parts);
  const gateway = new GitGateway(listener, { token: git.token, variables: env, dial, warden });
  ghServer.on('connection', (client) => gateway.serveGh(client));
  link.on('git_access', ({ token, secrets, files }) => {
    gateway.setToken(token);
    Object.assign(guarded, { secrets, files });
  });
  return warden;
}
