import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { compilePolicy, judge } from '@/guard/engine';
import type { Endpoint } from '@/guard/network';
import type { ToolCall } from '@/guard/types';
import { localWorld } from '@/guard/world';
import { GitGateway } from '../../../gateway/git/gateway';
import { listenForGit } from '../../../gateway/git/listener';
import { run } from '../../../run';
import { machineNetwork } from '../../../sandbox/network';
import { checkOut } from '../../../workspace/checkout';
import { ghConfig, ghEnvironment, gitEnvironment } from '../../../workspace/git-environment';
import { placeFiles } from '../../../workspace/secret-files';
import { SessionRepo } from '../../../workspace/session-repo';
import type { Shell } from '../../../workspace/shell';
import { GIT_TOKEN, startGitServer } from '../../../workspace/testing/git-server';
import type { CallLog } from '../../call-log';
import type { Resolution } from '../../holds';
import type { Requests } from '../../requests';
import { Waivers } from '../../waivers';
import { SessionWarden } from '../warden';

export const HOST = 'github.acme.test';
export const BRANCH = 'agent/task-1';
export const STORED_KEY = 'a-stored-key-9f8e7d6c5b4a';
const FILES = { 'config/private.json': '{"pin": 5678}\n' };

type Card = Parameters<Requests['askAboutGit']>[0];

/** A checkout whose real git and gh reach a real git server through the gateway and the rules. Cards are rejected. */
export async function guardedCheckout({ rules = [] as object[], dryRun = false, variables = {} } = {}) {
  const home = mkdtempSync(path.join(tmpdir(), 'agent-guard-home-'));
  const server = await startGitServer({ 'a.txt': 'one\n' }, HOST);
  server.git('config', 'core.bare', 'true');
  server.git('config', 'receive.advertisePushOptions', 'true');
  server.git('branch', 'mia/menu');

  const git = { author: { name: 'Mia', email: 'mia@example.com' }, repository: server.url, token: GIT_TOKEN };
  const listener = await listenForGit(server.url, machineNetwork, variables);
  const env = {
    ...{ HOME: home, PATH: '/usr/bin:/bin', GH_NO_UPDATE_NOTIFIER: '1', ...variables },
    ...gitEnvironment(git, home, listener.route),
    ...ghEnvironment(git, listener.route, `${home}/gh`, {}),
  };
  const shell: Shell = (command, options) => run(command, { ...options, env: { ...env, ...options?.env } });
  const repo = new SessionRepo(shell, home, 'work/shop-1', `${home}/stores/shop-1`);

  const cards: Card[] = [];
  const calls: { call: ToolCall; waived?: string }[] = [];
  const person = {
    decide: async (_signal: AbortSignal): Promise<Resolution> => ({ runs: false, reason: 'Mia rejected it.' }),
  };
  const log: Partial<CallLog> = {
    judged: ({ call }, { waived }) => void calls.push({ call, waived }),
    ...{ ended() {}, stopped() {}, fault() {} },
  };
  const policy = compilePolicy({ extends: ['recommended', 'release'], rules });
  const world = localWorld({ workspace: repo.workspace, home, env });
  const secrets = [{ text: STORED_KEY, source: 'the variable API_KEY' }];
  const warden = new SessionWarden(
    { repository: server.url, branch: BRANCH },
    { repo, secrets, files: Object.keys(FILES) },
    {
      ...{ policy, world, dryRun, log: log as CallLog, waivers: new Waivers() },
      requests: {
        askAboutGit(card, signal) {
          cards.push(card);
          return person.decide(signal);
        },
      },
    },
  );
  const dialled: string[] = [];
  const dial = async ({ host }: Endpoint) => {
    dialled.push(host);
    if (host !== HOST) throw new Error('The test has no such host.');
    return connect(server.port, '127.0.0.1');
  };
  const gateway = new GitGateway(listener, {
    ...{ token: GIT_TOKEN, dial, warden },
    variables: { GIT_SSL_CAINFO: server.certificate },
  });
  const ghServer = createServer((client) => gateway.serveGh(client)).listen(`${home}/gh.sock`);
  await once(ghServer, 'listening');
  mkdirSync(`${home}/gh`);
  writeFileSync(`${home}/gh/config.yml`, ghConfig(`${home}/gh.sock`));
  onTestFinished(async () => {
    gateway.close();
    ghServer.close();
    await server.close();
    rmSync(home, { recursive: true, force: true });
  });

  warden.checkedOut(
    await checkOut(repo, { projectId: randomUUID(), source: 'remote', git, branch: BRANCH, files: FILES }, ''),
  );
  await placeFiles(repo, FILES, true);
  const sh = async (script: string) =>
    (await shell(['bash', '--norc', '-ec', script], { cwd: repo.workspace })).trimEnd();

  return {
    ...{ server, gateway, warden, repo, cards, calls, person, dialled, sh, route: listener.route },
    refs: () => server.git('for-each-ref', '--format=%(refname) %(objectname)'),
    approveAll() {
      person.decide = async () => ({ runs: true, remember: false });
    },
    /** As if the hook had held this command, and a person had approved it. */
    approveCommand(command: string) {
      const call = { tool: 'Bash', input: { command }, cwd: repo.workspace };
      warden.approved.started('call-1', call, judge(call, policy, world).hits);
      return call;
    },
  };
}
