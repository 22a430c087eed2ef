import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, chownSync, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { commitFiles, GIT_TOKEN, gitIn, startGitServer, writeFiles } from '@/server/workspace/testing/git-server';
import { SessionHandle } from './support/client';
import { freePort, ROOT } from './support/console';
import { bash, startMockModel } from './support/mock-model';
import { expect, test } from './support/test';

const NOBODY = 65534;

/** One file of every process: its arguments or its environment. */
function ofProcesses(file: 'cmdline' | 'environ', uid?: number): string {
  const read = (pid: string) => {
    try {
      const isTheirs = uid === undefined || readFileSync(`/proc/${pid}/status`, 'utf8').includes(`\nUid:\t${uid}\t`);
      return isTheirs ? readFileSync(`/proc/${pid}/${file}`, 'latin1') : '';
    } catch {
      return '';
    }
  };
  return readdirSync('/proc').filter(Number).map(read).join('\n');
}

test.describe('on accounts alone', () => {
  test.use({ consoleOptions: { namespaces: false } });

  test("a stored value reaches its person's sessions, and shows nowhere else", async ({ app }) => {
    const server = await startGitServer({ 'a.txt': 'one\n' });
    const projectId = await app.addProject('shop', server.url);
    const project = `/api/projects/${projectId}`;
    const mia = await app.addPerson('Mia Member');
    const [own, shared, filed] = ['own', 'shared', 'filed'].map((name) => `${name} ${crypto.randomUUID()}`) as [
      string,
      string,
      string,
    ];
    await mia.put('/api/account/variables/MINE', { value: `${own}\n` });
    await app.owner.put(`${project}/variables/OURS`, { value: shared });
    await app.owner.put(`${project}/files/${encodeURIComponent('config/app.ini')}`, { value: `setting = ${filed}\n` });
    await app.owner.put(`${project}/set-up`, { command: 'echo "set-up sees $OURS"\r\ncat config/app.ini' });
    for (const name of ['LD_PRELOAD', 'NODE_OPTIONS']) {
      for (const route of ['/api/account', project]) {
        const reply = await app.owner.request('PUT', `${route}/variables/${name}`, { value: '/tmp/x' });
        expect(reply).toMatchObject({ status: 400, body: { error: { fields: [{ path: 'name' }] } } });
      }
    }
    for (const file of ['../x', '/etc/x', '.git/config'])
      expect(
        (await app.owner.request('PUT', `${project}/files/${encodeURIComponent(file)}`, { value: 'x' })).status,
      ).toBe(400);
    expect((await mia.request('PUT', `${project}/set-up`, { command: 'true' })).status).toBe(403);

    // Without a token the launch fails in words, and Resume still has the prompt.
    const lines = [
      `test "$MINE" = "${own}" && echo "mine is $MINE"`,
      'echo "$MINE $OURS" | tee -a a.txt',
      'touch held',
    ];
    await app.owner.put('/api/tool-approvals', {
      ...(await app.owner.get('/api/tool-approvals')),
      tools: [{ tool: 'Bash', pattern: '^touch held', decidedBy: 'person' }],
    });
    const session = await mia.launch({ projectId, prompt: lines.join('\n') });
    await session.waitForState('failed');
    expect((await session.view()).doingNow.text).toContain('asks for a git token to read this repository');
    for (const person of [mia, app.owner])
      await person.post('/api/account/git/tokens', { server: server.url, token: GIT_TOKEN });
    await mia.post(`${session.path}/resume`);
    const request = await session.waitForRequest();
    await mia.post(`/api/inbox/${request.id}/decision`, { decision: 'reject', note: `Do not use ${own}` });
    await session.waitForScreen('mine is [redacted]');
    await session.waitForState('idle');

    const other = await app.owner.launch({ projectId, prompt: `echo "mine: \${#MINE}, ours: \${#OURS}"` });
    await other.waitForScreen(`mine: 0, ours: ${shared.length}`);
    const { workspace } = await session.view();
    expect(ofProcesses('environ', statSync(workspace!).uid)).toContain(`MINE=${own}`);
    const seen = [ofProcesses('cmdline'), ofProcesses('environ', 0)];
    await mia.post(`${session.path}/stop`);

    const routes = ['', '/events', '/screen', '/changes', '/patch', '/unsaved'].map((route) => session.path + route);
    routes.push(
      '/api/account/variables',
      '/api/account/git',
      '/api/inbox?view=history',
      '/api/sessions',
      `${project}/set-up`,
    );
    for (const route of routes)
      for (const person of [mia, app.owner]) seen.push(JSON.stringify((await person.request('GET', route)).body));
    const storage = path.join(app.data, 'console');
    for (const entry of readdirSync(storage, { withFileTypes: true }))
      if (entry.isFile()) seen.push(readFileSync(path.join(storage, entry.name), 'latin1'));
    const everything = [...seen, app.output].join('\n');
    expect(everything).toContain('set-up sees [redacted]');
    expect(everything).toContain('Do not use [redacted]');
    for (const value of [own, shared, filed]) expect(everything.includes(value.slice(-12)), value).toBe(false);
    expect(everything.includes(GIT_TOKEN)).toBe(false);
    const onDisk = spawnSync('grep', ['-rlF', '-f', '-', app.layout.homes, app.layout.sessionHomes], {
      input: GIT_TOKEN,
    });
    expect(String(onDisk.stdout)).toBe('');
    expect((await mia.request('POST', `${session.path}/push`, {})).body.error.message).toContain(
      'a.txt holds the variable MINE',
    );
    await server.close();
  });
});

test("a folder's commits are taken as its owner; set-up and a lost checkout recover by Resume", async ({
  app,
  open,
}) => {
  const home = path.join(app.scratch, 'private');
  const folder = path.join(home, 'shop');
  commitFiles(folder, { 'a.txt': 'one\n' });
  gitIn(folder, 'branch', 'next');
  commitFiles(folder, { 'b.txt': 'two\n' });
  writeFiles(folder, { 'uncommitted.txt': 'stays here' });
  execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, home]);
  chmodSync(home, 0o700);
  const { owner } = app;
  for (const [repository, why] of [
    [path.join(app.data, 'homes'), 'own data folder'],
    [path.join(home, '../data/console'), 'own data folder'],
    [home, 'not the top of a git repository'],
    ['https://mia:hunter2@example.com/shop.git', 'Leave the password or token out'],
    ['ext::sh -c id', 'Must be a git URL'],
    ['--upload-pack=id', 'Must be a git URL'],
  ]) {
    const { status, body } = await owner.request('POST', '/api/projects', { name: 'bad', repository });
    expect([status, body.error.fields]).toEqual([
      400,
      [{ path: 'repository', message: expect.stringContaining(why!) }],
    ]);
  }

  const projectId = await app.addProject('shop', folder);
  const setUp = (command: string) => owner.put(`/api/projects/${projectId}/set-up`, { command });
  await setUp('echo "as $(id -un)"\nls no-such-file\necho unreached');
  const session = await owner.launch({ projectId, prompt: 'echo new > c.txt; echo "has:" *' });
  await session.waitForState('failed');
  const { account, workspace, doingNow } = await session.view();
  expect(doingNow.text).toContain("The project's set-up command failed. It ended with exit code 2.");
  expect(await session.screen()).toContain('No such file');
  expect((await session.events('project_set_up'))[0]!.log).toMatch(
    new RegExp(`^as ${account}\nls: .*No such file.*\n$`),
  );

  await setUp('echo ran >> ~/set-ups');
  await owner.post(`${session.path}/resume`);
  await session.waitForScreen('has: a.txt b.txt c.txt');
  const page = await open(owner, `/sessions/${session.id}?tab=changes`);
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download patch' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toMatch(/^diff --git a\/c.txt b\/c.txt\n.*\n\+new\n$/s);
  expect((await owner.request('POST', `${session.path}/push`, {})).body.error.message).toContain('no remote');

  const sessionsHome = await app.homeOf(session);
  const setUps = () => readFileSync(path.join(sessionsHome, 'set-ups'), 'utf8');
  await owner.post(`${session.path}/resume`);
  await session.waitForState('idle');
  expect(await session.screen()).not.toContain('has:');
  expect(setUps()).toBe('ran\n');
  await owner.post(`${session.path}/stop`);
  rmSync(workspace!, { recursive: true });
  expect((await owner.request('GET', `${session.path}/changes`)).body.error.message).toContain('checkout is gone');
  await owner.post(`${session.path}/resume`, { prompt: 'echo "has:" *' });
  expect(await session.waitForScreen(/has: a.txt b.txt\n/)).toContain('The checkout is gone');
  expect(setUps()).toBe('ran\nran\n');

  await (await owner.launch({ projectId, baseBranch: 'next', prompt: 'echo "has:" *' })).waitForScreen(/has: a.txt\n/);
  const lost = await owner.launch({ projectId, baseBranch: 'nope' });
  await lost.waitForState('failed');
  expect((await lost.view()).doingNow.text).toBe('The repository has no branch named nope.');
});

test("a git@ address works with the token, for each CLI's own push too", async ({ app }) => {
  const host = '127.0.44.3';
  const [server, model] = [await startGitServer({ 'a.txt': 'one\n' }, host), await startMockModel()];
  try {
    const { owner } = app;
    const projectId = await app.addProject('shop', `git@${host}:acme/shop.git`);
    const access = () => owner.get(`/api/projects/${projectId}/access`);
    expect((await access()).problem.message).toContain('does not trust its certificate');
    const authority = path.join(app.data, 'agents/authority.pem');
    copyFileSync(server.certificate, authority);
    await owner.put('/api/account/variables/GIT_SSL_CAINFO', { value: authority });
    expect((await access()).problem.needsToken).toBe(true);
    await owner.post('/api/account/git/tokens', { server: host, token: GIT_TOKEN });
    expect(await access()).toEqual({ branches: ['main'] });
    await owner.put('/api/account/git/author', { name: 'O. Owner', email: 'o@example.org' });

    for (const agent of ['claude', 'codex', 'gemini'] as const) {
      await app.provideAgent(agent);
      for (const [name, value] of Object.entries(model.variables(agent)))
        await owner.put(`/api/account/variables/${name}`, { value });
      const task = model.script([bash(`git commit -q --allow-empty -m ${agent} && git push -q`)]);
      const session = await owner.launch({ projectId, agent, prompt: task.prompt });
      await task.finished;
      const { branch } = await session.view();
      await expect.poll(() => server.git('branch'), { message: task.results[0] }).toContain(branch);
      expect(server.git('log', '-1', '--format=%an %ae %s', branch)).toBe(`O. Owner o@example.org ${agent}`);
      await owner.post(`${session.path}/stop`);
    }
  } finally {
    await Promise.all([server.close(), model.close()]);
  }
});

test('Settings → Account says who is signed in, and opens a terminal to sign in', async ({ app, open }) => {
  await app.provideAgent('claude');
  const page = await open(app.owner, '/settings/account');
  const claude = page.getByRole('listitem').filter({ hasText: 'Claude Code' });
  await expect(claude).toContainText('Signed out');
  await claude.getByRole('button', { name: 'Sign in to Claude Code' }).click();
  await page.waitForURL(/sessions\/[\w-]{36}/);
  const terminal = new SessionHandle(app.owner, page.url().split('/').pop()!);
  await terminal.waitForScreen(/https:\/\/\S+oauth/);
  await terminal.waitForState('needs_you');
  expect(await app.owner.post('/api/account/agents/terminal', { agent: 'claude' })).toEqual({ id: terminal.id });
  await app.owner.post(`${terminal.path}/stop`);

  await page.getByRole('link', { name: 'Back to your account' }).click();
  await claude.getByRole('button', { name: 'Store a key' }).click();
  await page.getByLabel('Value').fill('a-dummy-key');
  await page.getByRole('button', { name: 'Store', exact: true }).click();
  await expect(claude).toContainText('Signed in');
  await page.getByRole('button', { name: 'Remove ANTHROPIC_API_KEY' }).click();
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(claude).toContainText('Signed out');

  await page.getByRole('button', { name: 'Add git token' }).click();
  await page.getByLabel('Server').fill('git.example.com');
  await page.getByRole('dialog').getByLabel('Token').fill('a-dummy-token');
  await page.getByRole('button', { name: 'Store', exact: true }).click();
  await page.getByRole('button', { name: 'Remove https://git.example.com' }).click();
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(page.getByText('No git tokens yet.')).toBeVisible();
});

test("the manual's recipe gives each session its own database, and each has its own ports", async ({ app }) => {
  const manual = readFileSync(path.join(ROOT, 'docs/projects.md'), 'utf8');
  const port = String(await freePort());
  const block = (language: string) =>
    manual.split(`\`\`\`${language}\n`)[1]!.split('\n```')[0]!.replaceAll('5432', port);
  const folder = path.join(app.scratch, 'postgres');
  mkdirSync(folder);
  chownSync(folder, NOBODY, NOBODY);
  const bin = `/usr/lib/postgresql/${readdirSync('/usr/lib/postgresql')[0]}/bin`;
  const postgres = (tool: string, ...args: string[]) =>
    execFileSync(`${bin}/${tool}`, args, { uid: NOBODY, gid: NOBODY, cwd: folder, env: {} as any, stdio: 'pipe' });
  postgres('initdb', '-D', 'data', '-U', 'postgres', '--auth-local=trust', '--auth-host=scram-sha-256', '--no-sync');
  postgres('pg_ctl', 'start', '-w', '-D', 'data', '-l', 'log', '-o', `-h 127.0.0.1 -p ${port} -k ${folder} -F`);
  try {
    postgres('psql', '-h', folder, '-p', port, '-U', 'postgres', '-c', block('sql'));
    const projectId = await app.addProject('My Shop');
    await app.owner.put(`/api/projects/${projectId}/services`, { ports: [Number(port)] });
    for (const line of block('ini').split('\n')) {
      const [name, value] = line.split('=');
      await app.owner.put(`/api/projects/${projectId}/variables/${name}`, { value });
    }
    const migrate = `psql -c 'CREATE TABLE orders (n int)'`;
    await app.owner.put(`/api/projects/${projectId}/set-up`, {
      command: [block('sh'), block('sh'), migrate].join('\n'),
    });

    const prompt = [
      `psql -c 'INSERT INTO orders VALUES (1)'`,
      `psql "$DATABASE_URL" -Atc "SELECT current_database(), count(*), $PORT, $SESSION_PORT_LAST FROM orders"`,
    ].join('\n');
    const row = /^(agent_my_shop_\w{6})\|1\|(\d+)\|(\d+)$/m;
    const rowOf = async (session: SessionHandle) => (await session.waitForScreen(row)).match(row)!.slice(1);
    const sessions = await Promise.all([1, 2].map(() => app.owner.launch({ projectId, prompt })));
    const [one, two] = (await Promise.all(sessions.map(rowOf))).sort((a, b) => Number(a[1]) - Number(b[1]));
    expect(one![0]).not.toBe(two![0]);
    expect(Number(one![2]) - Number(one![1])).toBe(9);
    expect(Number(one![2])).toBeLessThan(Number(two![1]));
  } finally {
    postgres('pg_ctl', 'stop', '-w', '-m', 'immediate', '-D', 'data');
  }
});
