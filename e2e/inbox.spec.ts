import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, test } from './support/test';

const meta = { why: 'A test.' };
const RULES = [
  { id: 'deploys', action: 'ask', any: ['deploy'], message: 'Deploys need a yes.', meta },
  { id: 'no-lava', action: 'block', any: ['lava'], message: 'Too hot.', meta },
];
const MARKUP = '<img src=x onerror=alert(1)> <!channel> *bold*';

test.beforeEach(async ({ app }) => {
  await app.owner.put('/api/guardrails', { ...(await app.owner.get('/api/guardrails')), rules: RULES });
});

test('the keyboard acts only on the chosen card, and a card that has just moved takes no approval', async ({
  app,
  open,
}) => {
  const { owner } = app;
  const projectId = await app.addProject();
  const launch = (prompt: string) => owner.launch({ projectId, prompt });
  for (const lines of [['echo lava', 'echo lava again'], ['echo more lava']]) {
    const session = await launch(lines.join('\n'));
    await expect.poll(() => session.events('guardrail_blocked')).toHaveLength(lines.length);
  }
  const first = await launch('echo deploy first');
  await first.waitForRequest();
  const page = await open(owner, '/inbox');
  const cards = page.getByRole('article');
  await expect(cards).toHaveText([/deploy first/, /more lava/, /2 times.*lava again/]);
  await expect(page).toHaveTitle(/^\(3\) /);
  await expect(page.getByRole('link', { name: /^Inbox/ })).toHaveText('Inbox3');
  await page.keyboard.press('j');
  await expect(cards.first()).toBeFocused();

  // Clicks every Approve button in the very frame in which a new card pushes the old one down.
  await page.evaluate(() => {
    new MutationObserver((_, observer) => {
      const buttons = document.querySelectorAll<HTMLElement>('[data-key=a]');
      if (buttons.length < 2) return;
      observer.disconnect();
      for (const button of buttons) button.click();
    }).observe(document.body, { childList: true, subtree: true });
  });
  const second = await launch('echo deploy second');
  const approve = page.getByRole('button', { name: 'Approve once' });
  await expect(approve).toHaveCount(2);
  await expect(approve.last()).toBeEnabled();
  expect((await owner.get('/api/inbox/count')).requests).toBe(2);

  await page.keyboard.press('a');
  await expect(cards.nth(1)).toContainText(/Approved by Olivia.*deploy first/);
  await page.keyboard.press('a');
  await page.keyboard.press('k');
  await page.keyboard.press('r');
  await page.keyboard.type('ask later\n');
  await second.waitForScreen('Their note: ask later');
  await first.waitForScreen(/^deploy first$/m);

  await expect(cards).toHaveCount(2);
  await page.keyboard.press('j');
  await page.keyboard.press('e');
  await expect(cards).toHaveText([/lava again/]);
  await (await launch('echo deploy third')).waitForRequest();
  await page.getByRole('button', { name: 'Acknowledge all' }).click();
  await expect(cards).toHaveText([/deploy third/]);
});

test('hostile text stays text in pages, notifications and the webhook, which outlasts a restart', async ({
  app,
  open,
}) => {
  const { owner } = app;
  const delivered: { text: string }[] = [];
  const tries: number[] = [];
  let status = 200;
  const slack = createServer(async (request, response) => {
    const message = (await json(request)) as { text: string };
    tries.push(Date.now());
    if (status === 200) delivered.push(message);
    response.writeHead(status, { 'retry-after': '8' }).end(request.url);
  });
  await once(slack.listen(0, '127.0.0.1').unref(), 'listening');
  const secret = 'T0/B0/sesame-0123456789';

  const page = await open(owner, '/inbox', { permissions: ['notifications'] });
  await page.getByRole('button', { name: 'Notifications' }).click();
  await page.evaluate(() => {
    const shown: string[] = [];
    const construct = (Real, args) => shown.push(JSON.stringify(args)) && new Real(...args);
    Object.assign(window, { shown, Notification: new Proxy(Notification, { construct }) });
    document.hasFocus = () => false;
  });
  await page.getByRole('switch').click();
  await expect(page.getByRole('switch')).toBeChecked();
  const address = page.getByLabel('Team webhook');
  await address.fill('hooks.example');
  await address.press('Enter');
  await expect(page.getByText('Must be an address such as')).toBeVisible();
  await address.fill(`http://127.0.0.1:${(slack.address() as AddressInfo).port}/${secret}`);
  await address.press('Enter');
  await page.getByRole('button', { name: 'Send a test' }).click();
  await expect(page.getByText('Delivered')).toBeVisible();
  expect(delivered.splice(0)).toMatchObject([{ text: expect.stringContaining('sent this test') }]);

  status = 503;
  const command = `echo deploy '${MARKUP} \u202Egnp.exe \x1b[2K'`;
  const projectId = await app.addProject('<!channel> & `co`');
  const session = await owner.launch({ projectId, prompt: command });
  const { id } = await session.waitForRequest();
  await expect(page.getByRole('dialog')).toContainText('It answered with status 503.');
  const warning = page.getByText('The team webhook is failing.');
  await expect(warning).toBeVisible();
  const shown = () => page.evaluate(() => (window as any).shown.join());
  await expect.poll(shown).toContain('Approval needed');
  expect(await shown()).not.toContain('deploy');

  await app.killConsole();
  status = 200;
  await expect.poll(() => delivered.length, { timeout: 90_000 }).toBe(1);
  expect(tries[2] - tries[1]).toBeGreaterThanOrEqual(8000);
  await expect(warning).toHaveCount(0);
  const link = `<http://agent-guard.localhost:${app.port}/inbox?item=${id}|Approval needed>`;
  expect(delivered[0].text).toBe(`${link} in a session of \`Olivia Owner\` on \`&lt;!channel&gt; &amp; 'co'\``);

  for (const where of [`/inbox?item=${id}`, '/sessions', `/sessions/${session.id}?tab=activity`]) {
    await page.goto(where);
    await expect(page.getByRole('main')).toContainText(MARKUP);
    await expect(page.getByRole('main')).toContainText(/U\+202E.*gnp\.exe.*ESC/);
    await expect(page.locator('main img')).toHaveCount(0);
    expect(await page.getByRole('main').innerText()).not.toContain('\u202E');
  }

  const folder = path.dirname(app.layout.database);
  const stored = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  const everywhere = [app.output, JSON.stringify(await owner.get('/api/webhook'))];
  for (const text of [...everywhere, ...stored.map(({ name }) => readFileSync(path.join(folder, name), 'latin1'))])
    expect(text.includes(secret)).toBe(false);
  expect(delivered).toHaveLength(1);
  slack.close();
});
