import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import type { Endpoint } from '@/guard/network';
import { Dialer } from '../../gateway/dialer';
import { GitGateway } from '../../gateway/git/gateway';
import { listenForGit } from '../../gateway/git/listener';
import { ProxySettings } from '../../gateway/proxy';
import { ACCOUNT_JOBS, type AccountJobName, type AccountJobResult } from '../../protocol/account-jobs';
import { run } from '../../run';
import { machineNetwork } from '../../sandbox/network';
import { performAccountJob } from '../account-jobs';
import { checkOut } from '../checkout';
import { gitEnvironment } from '../git-environment';
import { placeFiles } from '../secret-files';
import { SessionRepo } from '../session-repo';
import type { Shell } from '../shell';
import { GIT_TOKEN, startGitServer } from './git-server';

export const STORED_KEY = 'a-stored-key-9f8e7d6c5b4a';
const secrets = [
  { text: STORED_KEY, source: 'the variable API_KEY' },
  { text: GIT_TOKEN, source: 'the git token' },
  { text: "it's$a-pw", source: 'the variable DB_PASSWORD' },
  { text: 'My Shop', source: 'APP_TITLE from the file .env', doubtful: true },
];
export const BRANCH = 'agent/task-1';

/** A session's checkout of a private repository, in a throw-away home. */
export async function openDesk(tracked: Record<string, string>, files: Record<string, string> = {}) {
  const home = mkdtempSync(path.join(tmpdir(), 'agent-guard-home-'));
  const server = await startGitServer(tracked);
  onTestFinished(async () => {
    await server.close();
    rmSync(home, { recursive: true, force: true });
  });
  const git = { author: { name: 'Mia', email: 'mia@example.com' }, repository: server.url, token: GIT_TOKEN };
  const environment = { HOME: home, PATH: '/usr/bin:/bin' };
  const listener = await listenForGit(server.url, machineNetwork, {});
  const warden = { judgePush: async () => ({}), judgeRequest: async () => ({}) };
  const dial = (to: Endpoint) => new Dialer(new ProxySettings({})).dial(to);
  const gateway = new GitGateway(listener, { token: GIT_TOKEN, variables: {}, dial, warden });
  onTestFinished(() => gateway.close());
  const env = { ...environment, ...gitEnvironment(git, home, listener.route) };
  const shell: Shell = (command, options) => run(command, { ...options, env: { ...env, ...options?.env } });
  const repo = new SessionRepo(shell, home, 'work/shop-1', `${home}/stores/shop-1`);
  const checkout = { projectId: randomUUID(), source: 'remote' as const, git, branch: BRANCH, files };
  const { baseCommit } = await checkOut(repo, checkout, '');
  await placeFiles(repo, files, true);

  return {
    ...{ server, repo, git, checkout, baseCommit },
    /** What the agent does. */
    sh: async (script: string) => (await shell(['bash', '--norc', '-ec', script], { cwd: repo.workspace })).trimEnd(),
    async job<Name extends AccountJobName>(name: Name, more: object = {}): Promise<AccountJobResult<Name>> {
      const input = {
        folder: repo.folder,
        baseCommit,
        files: Object.keys(files),
        branch: BRANCH,
        message: 'Do it',
        by: 'Mia',
        ...more,
      };
      const reply = await performAccountJob(
        { name, input, git, variables: {}, secrets },
        { environment, stores: `${home}/stores` },
      );
      if ('failure' in reply) throw Object.assign(new Error(reply.failure), reply);
      return ACCOUNT_JOBS[name].result.parse(reply.result) as AccountJobResult<Name>;
    },
  };
}
