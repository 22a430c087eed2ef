import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { GIT_TOKEN, startGitServer, writeFiles } from '@/server/workspace/testing/git-server';
import { inDatabase } from './support/database';
import { blockForbidden } from './support/main-job';
import { expect, test } from './support/test';

test('a push that a crash cuts short is audited, and its retry waits for it', async ({ app }) => {
  const server = await startGitServer({ 'a.txt': 'one\n' });
  const { owner } = app;
  const projectId = await app.addProject('shop', server.url);
  await owner.post('/api/account/git/tokens', { server: server.url, token: GIT_TOKEN });
  const session = await owner.launch({ projectId, prompt: 'echo new > new.txt; echo "has:" *' });
  await session.waitForScreen('has: a.txt new.txt');
  await owner.post(`${session.path}/stop`);
  const { workspace, branch, account } = await session.view();

  // The account's git stalls in a push for as long as .git/stall is there, and notes each.
  const home = path.join(workspace!, '../..');
  const gitDir = path.join(workspace!, '.git');
  const stall = 'echo push >> .git/pushes; while test -e .git/stall; do sleep 0.1; done';
  writeFiles(home, {
    '.local/bin/git': `#!/bin/sh\ncase "$*" in *' push '*) ${stall};; esac\nexec /usr/bin/git "$@"\n`,
  });
  chmodSync(path.join(home, '.local/bin/git'), 0o755);
  const jobs = () =>
    existsSync(`${gitDir}/pushes`) ? readFileSync(`${gitDir}/pushes`, 'utf8').trim().split('\n') : [];
  const push = () => owner.request('POST', `${session.path}/push`, {}).catch(() => undefined);
  const audited = async () => (await owner.get('/api/audit?action=session.pushed')).items;

  writeFiles(gitDir, { stall: '' });
  void push();
  await expect.poll(jobs).toHaveLength(1);
  await app.stop('SIGKILL');
  await app.serve();
  const retry = push();
  await owner.get(`${session.path}/changes`);
  expect([jobs().length, await audited()]).toEqual([1, []]);
  rmSync(`${gitDir}/stall`);
  const { commit } = (await retry)!.body;
  expect(server.git('rev-parse', branch)).toBe(commit);
  const entry = { actorName: owner.name, summary: `Pushed ${branch}`, details: JSON.stringify({ branch, commit }) };
  expect(await audited()).toMatchObject([entry, entry]);
  expect(await session.events('branch_pushed')).toMatchObject([{ commit, branch }, { commit }]);

  // With no retry, and with the job itself killed.
  writeFiles(gitDir, { stall: '' });
  void push();
  await expect.poll(jobs).toHaveLength(3);
  await app.stop('SIGKILL');
  process.kill(Number(execFileSync('pgrep', ['-u', account!, '-x', 'ag-job'])), 'SIGKILL');
  await app.serve();
  await expect.poll(async () => JSON.parse((await audited())[0].details)).toEqual({ branch, interrupted: true });
  await server.close();
});

test('Delete loses only what it named, and the record stays until retention ends it', async ({ app, open }) => {
  const { owner } = app;
  const mia = await app.addPerson('Mia Member');
  const projectId = await app.addProject('shop');
  await blockForbidden(owner);
  const launch = async () => {
    const session = await mia.launch({
      projectId,
      prompt: 'echo 1 > one; touch forbidden\necho 1 > one; echo "has:" *',
    });
    await session.waitForScreen('has: one');
    return { session, workspace: (await session.view()).workspace! };
  };
  const { session, workspace } = await launch();
  const page = await open(mia, `/sessions/${session.id}`);
  await page.getByRole('button', { name: 'Delete session' }).click();
  const named = page.getByRole('dialog').getByRole('listitem').filter({ hasText: 'commit' });
  await expect(named).toHaveText(['1 file with uncommitted changes']);
  await session.type('git commit -q --allow-empty -m late; echo "done $((1))"\r');
  await session.waitForScreen('done 1');
  await page.getByRole('button', { name: 'Delete and lose this work' }).click();
  await expect(named).toHaveText(['1 file with uncommitted changes', '1 commit that was not pushed']);
  expect(existsSync(workspace)).toBe(true);
  expect((await owner.get('/api/audit?action=session.stopped')).items).toHaveLength(1);
  const [events, cards] = [await session.events(), await owner.inbox()];
  expect(cards).toMatchObject([{ kind: 'block' }]);
  await page.getByRole('button', { name: 'Delete and lose this work' }).click();
  await page.waitForURL(/sessions$/);
  await expect(page.getByTestId('state')).toHaveText('Deleted');
  expect(existsSync(workspace)).toBe(false);
  expect([await session.events(), await owner.inbox()]).toEqual([events, cards]);
  for (const route of ['resume', 'push'])
    expect((await mia.request('POST', `${session.path}/${route}`, {})).body.error.message).toContain('was deleted');

  // A removed person's files go too, and none of their programs runs.
  const second = await launch();
  await owner.request('DELETE', `/api/people/${mia.id}`);
  const ownRm = path.join(workspace, '../../.local/bin/rm');
  writeFiles('/', { [ownRm]: '#!/bin/sh\n' });
  chmodSync(ownRm, 0o755);
  expect((await owner.request('DELETE', second.session.path)).status).toBe(409);
  expect((await owner.request('DELETE', `${second.session.path}?force=true`)).status).toBe(200);
  expect(existsSync(second.workspace)).toBe(false);

  expect((await owner.request('DELETE', `/api/projects/${projectId}`)).status).toBe(200);
  expect(await owner.get(session.path)).toMatchObject({ projectId: null, projectName: 'shop' });
  inDatabase(app, (db) => {
    const past = { id: session.id, at: '2020-01-01T00:00:00.000Z' };
    db.prepare('UPDATE Event SET at = @at WHERE sessionId = @id').run(past);
    db.prepare('UPDATE Session SET deletedAt = @at WHERE id = @id').run(past);
  });
  await app.killConsole();
  await expect.poll(async () => (await owner.request('GET', session.path)).status).toBe(404);
  expect(await owner.inbox()).toMatchObject([{ sessionId: second.session.id, projectName: 'shop' }]);
});
