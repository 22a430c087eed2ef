import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { GIT_TOKEN, startGitServer, writeFiles } from '@/server/workspace/testing/git-server';
import { expect, test } from './support/test';

test('a push that a crash cuts short is audited, and its retry waits for it', async ({ app }) => {
  const server = await startGitServer({ 'a.txt': 'one\n' });
  const { owner } = app;
  const projectId = await app.addProject('shop', server.url);
  await owner.post('/api/account/git/tokens', { server: server.url, token: GIT_TOKEN });
  const session = await owner.launch({ projectId, prompt: 'echo new > new.txt; echo "has:" *' });
  await session.waitForScreen('has: a.txt new.txt');
  await owner.post(`${session.path}/stop`);
  const { workspace, branch } = await session.view();

  // The account's git stalls in a push for as long as ~/stall is there, and notes its job's process.
  const home = path.join(workspace!, '../..');
  const stall = 'echo $PPID >> ~/pushes; while test -e ~/stall; do sleep 0.1; done';
  writeFiles(home, {
    '.local/bin/git': `#!/bin/sh\ncase "$*" in *' push '*) ${stall};; esac\nexec /usr/bin/git "$@"\n`,
  });
  chmodSync(path.join(home, '.local/bin/git'), 0o755);
  const jobs = () => (existsSync(`${home}/pushes`) ? readFileSync(`${home}/pushes`, 'utf8').trim().split('\n') : []);
  const push = () => owner.request('POST', `${session.path}/push`, {}).catch(() => undefined);
  const audited = async () => (await owner.get('/api/audit?action=session.pushed')).items;

  writeFiles(home, { stall: '' });
  void push();
  await expect.poll(jobs).toHaveLength(1);
  await app.stop('SIGKILL');
  await app.serve();
  const retry = push();
  await owner.get(`${session.path}/changes`);
  expect([jobs().length, await audited()]).toEqual([1, []]);
  rmSync(`${home}/stall`);
  const { commit } = (await retry)!.body;
  expect(server.git('rev-parse', branch)).toBe(commit);
  const entry = { actorName: owner.name, summary: `Pushed ${branch}`, details: JSON.stringify({ branch, commit }) };
  expect(await audited()).toMatchObject([entry, entry]);
  expect(await session.events('branch_pushed')).toMatchObject([{ commit, branch }, { commit }]);

  // With no retry, and with the job itself killed.
  writeFiles(home, { stall: '' });
  void push();
  await expect.poll(jobs).toHaveLength(3);
  await app.stop('SIGKILL');
  process.kill(Number(jobs()[2]), 'SIGKILL');
  await app.serve();
  await expect.poll(async () => JSON.parse((await audited())[0].details)).toEqual({ branch, interrupted: true });
  await server.close();
});
