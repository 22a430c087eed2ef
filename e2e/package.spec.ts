import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { api } from '@/server/console/api';
import { pageOf } from './support/browser';
import { ROOT, TestConsole } from './support/console';
import { doMainJob } from './support/main-job';
import { expect, test } from './support/test';
import { TestUser } from './support/user';

const PAGES = readdirSync(path.join(ROOT, 'app'), { recursive: true, encoding: 'utf8' })
  .filter((file) => path.basename(file) === 'page.tsx')
  .map((file) => path.posix.join('/', path.dirname(file).replace(/\(\w+\)/, '')));

const COMPILE_HERE = {
  npm_config_build_from_source: 'true',
  npm_config_nodedir: path.resolve(process.execPath, '../..'),
  JOBS: 'max',
};

test('installed from its tarball, it does the main job, serves every route, and guards without root', async ({
  browser,
}) => {
  test.setTimeout(15 * 60_000);
  const user = new TestUser();
  try {
    const prefix = path.join(user.home, 'prefix');
    const npm = (...args) =>
      execFileSync('npm', args, {
        cwd: ROOT,
        encoding: 'utf8',
        stdio: 'pipe',
        env: { ...process.env, ...COMPILE_HERE },
      });
    const tarball = npm('pack', '--ignore-scripts', '--silent', '--pack-destination', user.home)
      .trim()
      .split('\n')
      .at(-1)!;
    npm(
      'install',
      '--global',
      '--prefix',
      prefix,
      '--allow-scripts=better-sqlite3,node-pty',
      path.join(user.home, tarball),
    );
    const command = path.join(prefix, 'bin/agent-guard');

    const app = await TestConsole.start({ command: [command] });
    try {
      const session = await doMainJob(app.owner);
      const page = await pageOf(browser, app.owner);
      const faults = [];
      page.on('pageerror', (error) => faults.push(error.message));
      page.on(
        'console',
        (message) => message.text().includes('Content Security Policy') && faults.push(message.text()),
      );
      page.on(
        'response',
        (reply) => (reply.status() === 404 || reply.status() >= 500) && faults.push(`${reply.status()} ${reply.url()}`),
      );
      for (const route of PAGES) {
        await page.goto(route.replace('[id]', session.id), { waitUntil: 'networkidle' });
        await expect(page.getByRole('heading', { level: 1 }), route).toBeVisible();
      }
      await page.context().close();

      // Reads first. Writes get no usable body, which most refuse, and none may crash on.
      const routes = api.routes
        .filter(({ method }) => method !== 'ALL')
        .sort((a, b) => Number(b.method === 'GET') - Number(a.method === 'GET'));
      for (const { method, path: route } of routes.filter((route) => route.path !== '/sign-out')) {
        const url = `/api${route.replace('/sessions/:id', `/sessions/${session.id}`).replace(/:\w+/g, 'unknown')}`;
        const { status, body } = await app.owner.request(method, url, method === 'GET' ? undefined : {});
        if (status >= 500 || status === 401 || body.error?.message === 'There is no such route.')
          faults.push(`${status} ${method} ${url}`);
      }
      expect(faults).toEqual([]);
    } finally {
      await app.remove();
    }

    const asUser = (args, input?) => {
      const [program, ...rest] = [...user.as(), ...args];
      return spawnSync(program, rest, { input, encoding: 'utf8' });
    };
    expect(
      asUser(['sh', '-c', 'git init -q project && "$0" install project && "$0" doctor project', command]),
    ).toMatchObject({ status: 0 });
    const cwd = path.join(user.home, 'project');
    const hook = JSON.parse(readFileSync(path.join(cwd, '.claude/settings.local.json'), 'utf8')).hooks.PreToolUse[0]
      .hooks[0].command;
    const judge = (line) =>
      asUser(
        ['sh', '-c', hook],
        JSON.stringify({ hook_event_name: 'PreToolUse', cwd, tool_name: 'Bash', tool_input: { command: line } }),
      );
    expect(judge('rm -rf ~')).toMatchObject({ status: 2, stderr: expect.stringContaining('recursive-delete') });
    expect(judge("psql shop -c 'DROP TABLE orders'").stdout).toContain('destructive-sql');
    expect(judge('ls')).toMatchObject({ status: 0, stdout: '' });
    expect(asUser([command, 'uninstall', 'project'])).toMatchObject({ status: 0 });
  } finally {
    user.remove();
  }
});
