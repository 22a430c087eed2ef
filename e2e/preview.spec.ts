import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Page, test as plainTest } from '@playwright/test';
import { launchOptions } from './support/browser';
import { makeCertificate } from './support/certificate';
import { type Client, eventually, type SessionHandle } from './support/client';
import { freePort, ROOT, TestConsole } from './support/console';
import { startNginx } from './support/nginx';
import { expect, test } from './support/test';

const PREVIEW_PORTS = '18300-18309';
const hot = (text) => `document.body.textContent = '${text}'; import.meta.hot.accept();`;

plainTest.use({
  ignoreHTTPSErrors: true,
  launchOptions: {
    ...launchOptions,
    args: [
      ...launchOptions.args!,
      '--host-resolver-rules=MAP *.test 127.0.0.1, MAP *.example.com 127.0.0.1',
      '--no-proxy-server',
    ],
  },
});

function copyPackage(name: string, workspace: string) {
  const [from, to] = [ROOT, workspace].map((folder) => path.join(folder, 'node_modules', name)) as [string, string];
  if (!existsSync(from) || existsSync(to)) return;
  cpSync(from, to, { recursive: true });
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(path.join(from, 'package.json'), 'utf8'));
  for (const each of Object.keys({ ...dependencies, ...optionalDependencies })) copyPackage(each, workspace);
}

async function launchWithApp(person: Client, projectId: string) {
  const session = await person.launch({
    projectId,
    prompt: 'mkdir node_modules; touch main.js; echo "ready $((1 + 1))"',
  });
  await session.waitForScreen('ready 2');
  const workspace = (await session.view()).workspace!;
  cpSync(path.join(ROOT, 'e2e/fixtures/preview-app.mjs'), path.join(workspace, 'app.mjs'));
  return { session, workspace };
}

/** A link depends on the name by which the console is reached, so the page asks. */
const portsIn = (page: Page, session: SessionHandle, count: number): Promise<{ port: number; url: string }[]> =>
  eventually(`${count} ports`, async () => {
    const { items } = JSON.parse((await fetchIn(page, `${session.path}/ports`)).text);
    return items.length === count && items;
  });

async function signIn(page: Page, { email, password }: Client) {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password', { exact: true }).fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

const fetchIn = (page: Page, url: string, init: RequestInit = {}) =>
  page.evaluate(
    ([url, init]) =>
      fetch(url, { credentials: 'include', ...init }).then(
        async (reply) => ({ status: reply.status, text: await reply.text() }),
        () => ({ status: -1, text: '' }),
      ),
    [url, init] as const,
  );
const cookiesAtServer = async (page: Page, route = '/headers') => JSON.parse((await fetchIn(page, route)).text).cookie;

const INSTALLS = {
  'by default': { url: (port) => `http://agent-guard.localhost:${port}` },
  'on a LAN, without namespaces': { url: (port) => `http://console.test:${port}`, namespaces: false },
  'behind the HTTPS proxy': { url: (port) => `https://agents.example.com:${port}`, isProxied: true },
  'with a domain for previews': {
    url: (port) => `http://console.test:${port}`,
    env: { AGENT_GUARD_PREVIEW_DOMAIN: 'previews.test' },
  },
};

for (const [name, install] of Object.entries<any>(INSTALLS)) {
  plainTest(
    `${name}, a preview reloads hot, and gets neither the console nor another session`,
    async ({ browser, page, context }) => {
      const [port, proxyPort] = [await freePort(), await freePort()];
      const url = install.url(install.isProxied ? proxyPort : port);
      const env = { AGENT_GUARD_URL: url, AGENT_GUARD_PREVIEW_PORTS: PREVIEW_PORTS, ...install.env };
      const app = new TestConsole(port, { env, namespaces: install.namespaces });
      let stopNginx = async () => {};
      try {
        await app.serve();
        await app.signUpOwner();
        if (install.isProxied) {
          makeCertificate(app.scratch, 'agents.example.com');
          stopNginx = await startNginx(app, proxyPort, PREVIEW_PORTS);
        }
        const [max, projectId] = [await app.addPerson('Max Member'), await app.addProject()];
        const [mine, other] = [await launchWithApp(max, projectId), await launchWithApp(max, projectId)];
        const owners = await launchWithApp(app.owner, projectId);
        copyPackage('vite', mine.workspace);
        writeFileSync(path.join(mine.workspace, 'index.html'), '<body><script type="module" src="/main.js"></script>');
        writeFileSync(path.join(mine.workspace, 'main.js'), hot('one'));

        await page.goto(`${url}/sessions/${mine.session.id}`);
        await signIn(page, max);
        await expect(page.locator('.xterm')).toContainText('ready 2');
        await expect(page.getByRole('navigation', { name: 'Preview' })).toBeHidden();
        await mine.session.type('node app.mjs $PORT\r');
        await other.session.type('node app.mjs $PORT 0.0.0.0 & node app.mjs $((PORT + 1)) ::1\r');
        await owners.session.type('node app.mjs $PORT ::\r');
        const [[vite], others] = [await portsIn(page, mine.session, 1), await portsIn(page, other.session, 2)];
        const ownersPage = await (await browser.newContext({ ignoreHTTPSErrors: true })).newPage();
        await ownersPage.goto(`${url}/sessions`);
        await signIn(ownersPage, app.owner);
        await ownersPage.waitForURL(`${url}/sessions`);
        const [ownersPort] = await portsIn(ownersPage, owners.session, 1);
        await ownersPage.goto(ownersPort!.url);
        await expect(ownersPage).toHaveTitle('Backend');
        await ownersPage.context().close();
        const opening = context.waitForEvent('page');
        await page.getByRole('link', { name: `Port ${vite!.port}` }).click();
        const preview = await opening;

        await plainTest.step('Vite reloads a module without reloading the page', async () => {
          await expect(preview.locator('body')).toHaveText('one');
          expect(preview.url()).toBe(vite!.url);
          // By way of a blank page, so that the connection that is waited for is not the first page's.
          await preview.goto('about:blank');
          const connected = preview.waitForEvent('console', (message) => message.text() === '[vite] connected.');
          await preview.goto(vite!.url);
          await connected;
          await expect(preview.locator('body')).toHaveText('one');
          await preview.evaluate(() => Object.assign(window, { kept: true }));
          writeFileSync(path.join(mine.workspace, 'main.js'), hot('two'));
          await expect(preview.locator('body')).toHaveText('two');
          expect(await preview.evaluate(() => 'kept' in window)).toBe(true);
        });

        await plainTest.step('redirects, cookies and large bodies pass, and a broken reply harms nothing', async () => {
          expect(await cookiesAtServer(preview)).toBeUndefined();
          expect(await cookiesAtServer(preview, '/log-in')).toBe('visit=secret; theme=dark');
          expect(await preview.evaluate(() => document.cookie)).toBe('theme=dark');
          const body = '0123456789'.repeat(300_000);
          expect((await fetchIn(preview, '/echo', { method: 'POST', body })).text === body).toBe(true);
          expect((await fetchIn(preview, '/broken')).status).toBe(503);
        });

        await plainTest.step('it can use neither the console nor another preview', async () => {
          const second = await context.newPage();
          for (const each of others) {
            await second.goto(each.url);
            await expect(second).toHaveTitle('Backend');
          }
          expect((await cookiesAtServer(second)) ?? '').not.toContain('secret');
          for (const target of [`${url}/api/me`, `${others[0]!.url}headers`]) {
            expect((await fetchIn(preview, target)).status).toBe(-1);
            expect((await fetchIn(preview, target, { mode: 'no-cors', referrerPolicy: 'no-referrer' })).status).toBe(
              -1,
            );
          }
          await fetchIn(preview, `${url}${other.session.path}/stop`, { method: 'POST', mode: 'no-cors' });
          expect((await other.session.view()).endedAt).toBeNull();
          expect((await fetchIn(preview, '/api/me')).text).not.toContain(max.id);
          expect((await second.goto(ownersPort!.url))!.status()).toBe(404);
          await second.close();
          await fetchIn(preview, '/log-out');
          expect(await cookiesAtServer(preview)).toBe('theme=dark');
        });

        await plainTest.step('its address outlasts a restart of the console', async () => {
          await preview.goto(`${vite!.url}headers`);
          await app.killConsole();
          await expect.poll(async () => (await fetchIn(preview, '/headers')).status).toBe(200);
        });

        await plainTest.step('signing out cuts a stream off, and signing in leads back', async () => {
          const first = await preview.evaluate(async () => {
            const reader = (await fetch('/stream')).body!.getReader();
            const { value } = await reader.read();
            Object.assign(window, { rest: reader.read().catch(() => 'cut off') });
            return new TextDecoder().decode(value);
          });
          expect(first).toBe('first');
          expect((await fetchIn(page, '/api/sign-out', { method: 'POST' })).status).toBe(200);
          expect(await preview.evaluate(() => (window as any).rest)).toBe('cut off');
          expect((await fetchIn(preview, '/headers')).status).toBe(401);
          await preview.goto(`${vite!.url}?from=link`);
          await signIn(preview, max);
          await expect(preview.locator('body')).toHaveText('two');
          expect(preview.url()).toBe(`${vite!.url}?from=link`);
        });

        await mine.session.type('\x03');
        await portsIn(page, mine.session, 0);
        expect(await (await preview.goto(`${vite!.url}headers`))!.text()).toContain('Nothing answers on port');
        expect(app.output).not.toContain('"level":');
      } finally {
        await stopNginx();
        await app.remove();
      }
    },
  );
}

test('the Shell tab gives each person a shell in the sandbox, also after a failed set-up', async ({ app, open }) => {
  const [max, projectId] = [await app.addPerson('Max Member'), await app.addProject()];
  await app.owner.put(`/api/projects/${projectId}/set-up`, { command: 'test -e repaired' });
  const session = await max.launch({ projectId, prompt: 'echo agent > /tmp/note; echo "prompt $((1 + 1))"' });
  await session.waitForState('failed');
  const openings = async () =>
    (await app.owner.get('/api/audit?action=session.shell_opened')).items.map(({ actorName }) => actorName);
  async function type(page: Page, text: string, expected?: string) {
    await expect(page.getByTestId('terminal')).toHaveAttribute('data-phase', 'live');
    await page.locator('.xterm').click();
    await page.keyboard.type(`${text}\n`);
    if (expected) await expect(page.locator('.xterm')).toContainText(expected);
  }

  const page = await open(max, `/sessions/${session.id}?tab=shell`);
  await page.getByRole('button', { name: 'Open a shell' }).dblclick();
  await type(page, 'touch repaired; echo "done $((2 + 2))"', 'done 4');
  const { startedAt } = await session.view();
  await max.post(`${session.path}/shell`);
  expect(await session.view(), 'a stale tab does not restart it').toMatchObject({ startedAt, endedAt: null });
  await type(page, 'exit');
  await session.waitForState('stopped');

  await max.post(`${session.path}/resume`);
  await session.waitForScreen('prompt 2');
  await type(page, 'WHO=max; echo "$(cat /tmp/note) in $(ls)"', 'agent in repaired');
  const secondTab = await open(max, `/sessions/${session.id}?tab=shell`);
  await type(secondTab, 'echo "[$WHO]"', '[max]');
  const owners = await open(app.owner, `/sessions/${session.id}?tab=shell`);
  await type(owners, 'echo "[$WHO]"', '[]');
  expect(await openings()).toEqual(['Olivia Owner', 'Max Member', 'Max Member']);
  expect(await session.screen()).not.toContain('WHO');

  await test.step('a server started there is listed, and its link works for those signed in on localhost', async () => {
    await type(page, `node -e 'http.createServer((_, reply) => reply.end("served")).listen(process.env.PORT)' &`);
    const [{ url, port }] = (await portsIn(page, session, 1)) as any;
    await expect(page.getByRole('link', { name: `Port ${port}` })).toHaveAttribute('href', url);
    await secondTab.goto(url);
    await expect(secondTab.locator('body')).toHaveText('served');
    const elsewhere = `/preview?to=${encodeURIComponent(url.replace(`:${app.port}`, ':1'))}`;
    expect((await max.request('GET', elsewhere)).status, 'no ticket goes to another program').toBe(404);
  });

  await app.killConsole();
  await page.reload();
  await type(page, 'echo "still $WHO"', 'still max');
  await type(page, 'exit');
  await page.getByRole('button', { name: 'Open a new shell' }).click();
  await type(page, 'echo "new [$WHO]"', 'new []');
  expect((await session.view()).endedAt).toBeNull();
});
