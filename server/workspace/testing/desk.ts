import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { ERRANDS, type ErrandName, type ErrandResult } from '../../protocol/errand';
import { run } from '../../run';
import { checkOut } from '../checkout';
import { performErrand } from '../errands';
import { gitEnvironment } from '../git-environment';
import { Place } from '../place';
import { placeFiles } from '../secret-files';
import type { Shell } from '../shell';
import { GIT_TOKEN, startGitServer } from './git-server';

export const STORED_KEY = 'a-stored-key-9f8e7d6c5b4a';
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
  const env = { ...environment, ...gitEnvironment(git, home) };
  const shell: Shell = (command, options) => run(command, { ...options, env: { ...env, ...options?.env } });
  const place = new Place(shell, home, 'work/shop-1');
  const checkout = { projectId: randomUUID(), source: 'remote' as const, git, branch: BRANCH, files };
  const { baseCommit } = await checkOut(place, checkout, '');
  await placeFiles(place, files, true);

  return {
    ...{ server, place, git, checkout, baseCommit },
    /** What the agent does. */
    sh: async (script: string) => (await shell(['bash', '--norc', '-ec', script], { cwd: place.workspace })).trimEnd(),
    async errand<Name extends ErrandName>(name: Name, more: object = {}): Promise<ErrandResult<Name>> {
      const input = {
        folder: place.folder,
        baseCommit,
        files: Object.keys(files),
        branch: BRANCH,
        message: 'Do it',
        ...more,
      };
      const reply = await performErrand(
        { name, input, git, variables: {}, secrets: [STORED_KEY, GIT_TOKEN] },
        environment,
      );
      if ('failure' in reply) throw Object.assign(new Error(reply.failure), reply);
      return ERRANDS[name].result.parse(reply.result) as ErrandResult<Name>;
    },
  };
}
