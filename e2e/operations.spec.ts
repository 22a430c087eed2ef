import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, watch, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import https from 'node:https';
import { type AddressInfo, connect } from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { chromium } from '@playwright/test';
import { launchOptions } from './support/browser';
import { makeCertificate } from './support/certificate';
import { Client, eventually } from './support/client';
import { freePort, ROOT, TestConsole } from './support/console';
import { doMainJob } from './support/main-job';
import { startNginx } from './support/nginx';
import { expect, test } from './support/test';
import { startTraffic } from './support/traffic';

/** Writes HOST.key and HOST.crt. */
/** Freezes a command once it has made `draft`, sees a second one refused, and kills the first. */
async function killWhileUnderWay(app: TestConsole, args: string[], draft: string) {
  const child = spawn(process.execPath, [path.join(ROOT, 'bin/agent-guard.js'), ...args], { env: app.env });
  const watcher = watch(path.dirname(draft));
  while (!existsSync(draft)) await once(watcher, 'change');
  child.kill('SIGSTOP');
  watcher.close();
  await expect(app.cli(...args)).rejects.toThrow(`Another ${args[0]}`);
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(existsSync(draft)).toBe(true);
}

test('a backup made while sessions run restores the whole install, though both were interrupted before', async ({
  app,
}) => {
  const session = await doMainJob(app.owner);
  await app.owner.put('/api/account/variables/DEPLOY_KEY', { value: 'twenty-two characters.' });
  await session.type('echo unsaved > work.txt; echo "wrote $?"\r');
  await session.waitForScreen('wrote 0');
  const { account } = await session.view();
  const uid = execFileSync('id', ['-u', account]).toString().trim();
  const traffic = startTraffic(app, session.id, (index) => `echo ${index}`);
  const stored = await eventually('calls', async () => {
    const events = await session.events('tool_call');
    return events.length > 10 && events.map(({ id, summary }) => ({ id, summary }));
  });
  const file = path.join(app.scratch, 'backup.tar.gz');
  await killWhileUnderWay(app, ['backup', file], `${file}.partial`);
  await app.cli('backup', file);
  await traffic.stop();

  expect(statSync(file).mode & 0o777).toBe(0o600);
  await expect(app.cli('backup', file)).rejects.toThrow('exists already');
  await expect(app.cli('restore', file)).rejects.toThrow('not empty');
  await app.stop();
  await app.cli('purge', '--yes');
  await expect(app.cli('restore', path.join(ROOT, 'package.json'))).rejects.toThrow('cannot be read as a backup');
  // Nobody writes to this pipe, so the restore waits.
  const pipe = path.join(app.scratch, 'pipe');
  execFileSync('mkfifo', [pipe]);
  await killWhileUnderWay(app, ['restore', pipe], path.join(app.data, 'restore.partial'));
  await expect(app.serve()).rejects.toThrow('has not finished');
  await app.cli('restore', file);
  expect(readdirSync(app.data).filter((name) => name.includes('partial'))).toEqual([]);
  await app.serve();

  await session.waitForState('interrupted');
  expect((await session.events('tool_call')).slice(0, stored.length)).toMatchObject(stored);
  expect((await app.owner.get('/api/guardrails')).rules).toMatchObject([{ id: 'no-forbidden' }]);
  await app.owner.post(`${session.path}/resume`, {
    prompt: 'echo "$(cat work.txt) by $(id -u), length ${#DEPLOY_KEY}"',
  });
  await session.waitForScreen(`unsaved by ${uid}, length 22`);
});

test('behind the documented HTTPS proxy, cookies are secure and live updates and terminals work', async () => {
  const port = await freePort();
  const url = `https://agents.example.com:${port}`;
  const app = await TestConsole.start({ env: { AGENT_GUARD_URL: url } });
  const { cert } = makeCertificate(app.scratch, 'agents.example.com');
  const stopNginx = await startNginx(app, port, String(await freePort()));
  const browser = await chromium.launch({
    ...launchOptions,
    args: [...launchOptions.args!, '--host-resolver-rules=MAP agents.example.com 127.0.0.1'],
  });
  try {
    const page = await browser.newPage({ ignoreHTTPSErrors: true, baseURL: url });
    const reply = await page.goto('/inbox');
    expect(reply!.headers()).toMatchObject({
      'strict-transport-security': expect.stringContaining('max-age'),
      'content-security-policy': expect.stringMatching(/script-src 'self'( 'sha256-[^']+')+;/),
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
    });
    const { headers } = await app.owner.request('GET', '/api/health');
    expect(headers.get('keep-alive'), 'the console outwaits a proxy that reuses connections').toBe('timeout=180');
    await page.getByLabel(/e-?mail/i).fill(app.owner.email);
    await page.getByLabel('Password', { exact: true }).fill(app.owner.password);
    await page.getByRole('button', { name: 'Sign in' }).click();
    await page.waitForURL('/inbox');
    const cookies = await page.context().cookies();
    expect(cookies.map(({ name }) => name)).toContainEqual(expect.stringMatching(/^__Secure-.*session_token$/));
    expect(cookies.filter(({ secure, httpOnly }) => !secure || !httpOnly)).toEqual([]);

    await expect(page.getByRole('heading', { name: 'Inbox', exact: true })).toBeVisible();
    const session = await doMainJob(app.owner);
    await expect(page.getByText('touch forbidden').first()).toBeVisible();
    await page.goto(`/sessions/${session.id}`);
    await expect(page.locator('.xterm')).toContainText('files: 0');
    await page.locator('.xterm').click();
    await page.keyboard.type('echo "proxied $((1 + 1))"\n');
    await expect(page.locator('.xterm')).toContainText('proxied 2');

    await test.step('wrong passwords count against the visitor, and not against the proxy', async () => {
      const signInClaiming = async (claimed: string, password: string) => {
        const headers = { host: 'agents.example.com', 'x-forwarded-for': claimed };
        const to = { host: '127.0.0.1', port, path: '/api/sign-in', method: 'POST', ca: cert };
        const request = https.request({ ...to, headers });
        const [reply] = await once(request.end(JSON.stringify({ email: app.owner.email, password })), 'response');
        return reply.resume().statusCode;
      };
      // All of 127/8 counts as one visitor, so the other one is named to the console as a proxy would name it.
      for (let count = 0; count < 10; count++) await signInClaiming(`192.0.2.${count}`, 'a guess');
      expect(await signInClaiming('192.0.2.99', app.owner.password)).toBe(429);
      const { email, password } = app.owner;
      const visitor = new Client(app.url, { 'x-forwarded-for': '192.0.2.1' });
      expect((await visitor.request('POST', '/api/sign-in', { email, password })).status).toBe(200);
    });
  } finally {
    await browser.close();
    await stopNginx();
    await app.remove();
  }
});

test('the webhook goes through the proxy that the environment names, unless NO_PROXY says not', async ({ app }) => {
  const seen: string[] = [];
  const receive = (name: string) => async (request, response) => {
    if ((await text(request)).includes('sent this test')) seen.push(`${name} ${request.url}`);
    response.end();
  };
  const servers = [
    createServer(receive('proxy')),
    createServer(receive('direct')),
    https.createServer(makeCertificate(app.scratch, 'hooks.test'), receive('secure')),
  ];
  await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1').unref(), 'listening')));
  const [proxy, direct, secure] = servers.map((server) => (server.address() as AddressInfo).port);
  servers[0].on('connect', (request, socket) => {
    seen.push(`tunnel ${request.url}`);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(secure, '127.0.0.1'), socket, () => {});
  });
  const address = `http://127.0.0.1:${proxy}`;
  const NODE_EXTRA_CA_CERTS = path.join(app.scratch, 'hooks.test.crt');
  const proxied = await TestConsole.start({
    env: { HTTP_PROXY: address, HTTPS_PROXY: address, NO_PROXY: '127.0.0.1', NODE_EXTRA_CA_CERTS },
  });
  try {
    for (const url of ['https://hooks.test/a', 'http://hooks.test/b', `http://127.0.0.1:${direct}/c`]) {
      await proxied.owner.put('/api/webhook', { url });
      expect(await proxied.owner.post('/api/webhook/test'), url).toEqual({ error: null });
    }
    expect(seen).toEqual(['tunnel hooks.test:443', 'secure /a', 'proxy http://hooks.test/b', 'direct /c']);
  } finally {
    await proxied.remove();
    for (const server of servers) server.close();
  }
});

test("sessions survive a restart of systemd's unit", async ({ app }) => {
  await app.stop();
  const units = path.join(app.scratch, 'units');
  const env = {
    PATH: process.env.PATH,
    XDG_RUNTIME_DIR: path.join(app.scratch, 'run'),
    SYSTEMD_UNIT_PATH: units,
    HOME: app.scratch,
  } as any;
  for (const folder of [units, env.XDG_RUNTIME_DIR]) mkdirSync(folder, { mode: 0o700 });
  writeFileSync(path.join(units, 'agent-guard.service'), (await app.cli('service', '--print')).stdout);
  for (const target of ['default', 'basic']) writeFileSync(path.join(units, `${target}.target`), '[Unit]\n');

  // A real manager that knows only this unit, and sees only a control group made for it.
  const unified = execFileSync('findmnt', ['-nf', '-t', 'cgroup2', '-o', 'TARGET']).toString().trim();
  const group = path.join(
    unified,
    readFileSync('/proc/self/cgroup', 'utf8').match(/^0::(.*)/m)![1],
    path.basename(app.scratch),
  );
  mkdirSync(group);
  const inside =
    'mount -t tmpfs tmpfs /sys/fs/cgroup; mount -t cgroup2 none /sys/fs/cgroup; mount -t tmpfs tmpfs /run/systemd; mkdir /run/systemd/system; exec /lib/systemd/systemd --user';
  mkdirSync('/run/systemd', { recursive: true });
  const manager = spawn(
    'sh',
    ['-ec', 'echo $$ > "$0/cgroup.procs"; exec unshare --mount --cgroup sh -ec "$1"', group, inside],
    { env, stdio: 'ignore' },
  );
  const systemctl = (...args) =>
    execFileSync('systemctl', ['--user', ...args, 'agent-guard.service'], { env }).toString();
  const healthy = () => eventually('the console', () => app.owner.get('/api/health').catch(() => false));
  try {
    await eventually('the manager', async () => existsSync(path.join(env.XDG_RUNTIME_DIR, 'systemd/private')));
    systemctl('start');
    await healthy();
    const session = await doMainJob(app.owner);
    const [keeper, main] = [await app.keeperPid(session.id), systemctl('show', '--property=MainPID')];

    systemctl('restart');
    await healthy();
    expect(systemctl('show', '--property=MainPID')).not.toBe(main);
    await session.type('echo "survived $((1 + 1))"\r');
    await session.waitForScreen('survived 2');
    expect(await app.keeperPid(session.id)).toBe(keeper);
    await expect(app.cli('purge', '--yes')).rejects.toThrow('systemctl disable');
    systemctl('stop');
  } finally {
    manager.kill('SIGKILL');
    await once(manager, 'exit');
    await app.cli('purge', '--yes').catch(() => writeFileSync(path.join(group, 'cgroup.kill'), '1'));
    await eventually('its control groups to empty', async () =>
      readFileSync(path.join(group, 'cgroup.events'), 'utf8').includes('populated 0'),
    );
    execFileSync('find', [group, '-depth', '-type', 'd', '-delete']);
  }
});

test('an import that is cut short is audited for what it stored', async ({ app }) => {
  const { owner } = app;
  const upload = request(`${app.url}/api/history?name=half.jsonl`, {
    method: 'POST',
    headers: { ...owner.headers, origin: app.url },
  });
  upload.on('error', () => {});
  for (let n = 0; n < 2000; n++)
    upload.write(`${JSON.stringify({ tool: 'Bash', command: `echo ${n}`, error: 'failed' })}\n`);
  await eventually('stored calls', async () => (await owner.get('/api/history')).calls > 0);
  upload.destroy();
  const entry = await eventually(
    'its entry',
    async () => (await owner.get('/api/audit?action=history.imported')).items[0],
  );
  expect(JSON.parse(entry.details).added).toBe((await owner.get('/api/history')).calls);
});
