import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { freePort, ROOT, TestConsole } from './support/console';
import { doMainJob } from './support/main-job';
import { expect, test } from './support/test';
import { TestUser } from './support/user';

/** This built checkout, in the user's private home. Returns its `agent-guard` command. */
function copyCheckout(user: TestUser, nodeBin?: string): string[] {
  const checkout = path.join(user.home, 'agent-guard');
  mkdirSync(checkout);
  const modules = ['better-sqlite3', 'bindings', 'file-uri-to-path', 'node-pty', '@guanmingchiu'].map(
    (name) => `node_modules/${name}`,
  );
  execFileSync(
    'cp',
    ['-R', '--parents', 'package.json', 'bin', 'dist', 'out', 'prisma/migrations', ...modules, checkout],
    { cwd: ROOT },
  );
  execFileSync('chown', ['-R', `${user.name}:`, checkout]);
  execFileSync('chmod', ['-R', 'go=', checkout]);
  return [...user.as(nodeBin), 'node', path.join(checkout, 'bin/agent-guard.js')];
}

test('a sudo user whose checkout and Node are in a private home does the main job', async () => {
  const user = new TestUser({ sudo: true });
  try {
    const app = await TestConsole.start({ command: copyCheckout(user, user.installNode()) });
    try {
      const session = await doMainJob(app.owner);
      await session.type('echo "node: $(command -v node), npm: $(npm --version | wc -l)"\r');
      await session.waitForScreen(new RegExp(`node: ${app.data}/runtimes/\\w+/node/bin/node, npm: 1`));
    } finally {
      await app.remove();
    }
  } finally {
    user.remove();
  }
});

test('without root the console serves, and says why it cannot launch', async () => {
  const user = new TestUser();
  try {
    const app = await TestConsole.start({
      command: copyCheckout(user),
      env: { AGENT_GUARD_DATA: path.join(user.home, 'data') },
    });
    try {
      expect(app.output).toContain('needs root');
      expect(await app.owner.get('/api/status')).toMatchObject({
        canLaunch: false,
        problems: [expect.stringContaining('needs root')],
      });
      const launch = await app.owner.request('POST', '/api/sessions', {
        projectId: await app.addProject(),
        agent: 'shell',
      });
      expect(launch).toMatchObject({
        status: 503,
        body: { error: { message: expect.stringContaining('needs root') } },
      });
      await expect(app.cli('serve')).rejects.toThrow('already using');
    } finally {
      await app.remove();
    }
    expect(existsSync(app.data)).toBe(false);
  } finally {
    user.remove();
  }
});

test('serve names what is wrong with its settings, and touches nothing', async ({ app }) => {
  const serveWith = async (env) => {
    const other = new TestConsole(await freePort(), { env });
    const message = await other.cli('serve').then(String, (error) => error.stderr);
    if (other.data !== app.data) await other.remove();
    else execFileSync('rmdir', [other.scratch]);
    return message;
  };
  const [occupied, closed] = ['occupied', 'closed'].map((name) => path.join(app.scratch, name));
  mkdirSync(occupied);
  writeFileSync(path.join(occupied, 'notes.txt'), 'mine');
  mkdirSync(closed, { mode: 0o700 });

  expect(await serveWith({ AGENT_GUARD_DATA: app.data })).toContain('already using');
  expect(await serveWith({ PORT: String(app.port) })).toContain('Set PORT');
  expect(await serveWith({ AGENT_GUARD_DATA: occupied })).toContain('holds other files');
  expect(readdirSync(occupied)).toEqual(['notes.txt']);
  expect(await serveWith({ AGENT_GUARD_DATA: path.join(closed, 'data') })).toContain(`cannot pass through ${closed}`);
  expect(await serveWith({ AGENT_GUARD_DATA: app.data, PORT: 'eighty' })).toContain('PORT must be a whole number');
  await doMainJob(app.owner);
});

test('purge ends a running install and removes its accounts, and only when told to', async ({ app }) => {
  const neighbour = await TestConsole.start();
  try {
    const [mine, theirs] = [await doMainJob(app.owner), await doMainJob(neighbour.owner)];
    const { installId, run } = app.layout;
    const keeper = await app.keeperPid(mine.id);
    await expect(app.cli('purge')).rejects.toThrow('--yes');
    expect((await app.cli('purge', '--yes')).stdout).toContain('2 Linux accounts');

    expect(execFileSync('getent', ['passwd']).toString() + execFileSync('getent', ['group'])).not.toContain(installId);
    expect([app.data, run, `/proc/${keeper}/fd/0`].filter(existsSync)).toEqual([]);
    await expect(app.owner.get('/api/health')).rejects.toThrow();
    await theirs.type('echo "untouched $((1 + 1))"\r');
    await theirs.waitForScreen('untouched 2');
  } finally {
    await neighbour.remove();
  }
});
