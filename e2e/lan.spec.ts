// A name other than localhost over plain HTTP is no secure context: no clipboard API, no Secure cookies.
import AxeBuilder from '@axe-core/playwright';
import { expect, type Page, test } from '@playwright/test';
import { launchOptions, PHONE } from './support/browser';
import { Client } from './support/client';
import { freePort, TestConsole } from './support/console';

const NAME = 'console.test';
const PASSWORD = 'a long password';

test.use({
  // So that contrast is not measured halfway through a fade.
  contextOptions: { reducedMotion: 'reduce' },
  launchOptions: {
    ...launchOptions,
    args: [...(launchOptions.args ?? []), `--host-resolver-rules=MAP *.test 127.0.0.1`, '--no-proxy-server'],
  },
});

let app: TestConsole;
let url: string;

test.beforeEach(async () => {
  const port = await freePort();
  url = `http://${NAME}:${port}`;
  app = new TestConsole(port, { env: { AGENT_GUARD_URL: url } });
  await app.serve();
});

test.afterEach(() => app.remove());

async function expectAccessible(page: Page) {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}

async function signUp(page: Page, name: string) {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Email').fill(`${name}@example.com`);
  await page.getByLabel('Password').fill(PASSWORD);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Create account' }).click();
  await page.waitForURL(`${url}/sessions`);
}

test('set-up, an invite, Copy, sign-in and the terminal work on a LAN name over plain HTTP', async ({
  page,
  browser,
}) => {
  await page.goto(`http://other.test:${app.port}/`);
  await expect(page.locator('body')).toContainText('AGENT_GUARD_URL');
  await page.goto(url);
  await expect(page.getByText('Open the set-up link')).toBeVisible();
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await page.goto(app.output.match(/http\S+\/setup\?\S+/)![0]);
  await signUp(page, 'Olivia');

  await page.getByRole('link', { name: 'People' }).click();
  await page.getByRole('button', { name: 'Invite' }).click();
  await page.getByRole('button', { name: 'Create link' }).click();
  await expect(page.getByText('Send this invite link')).toBeVisible();
  await page.getByRole('button', { name: 'Copy' }).first().click();
  await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible();
  await page.getByRole('button', { name: 'Done' }).click();
  await page.getByRole('button', { name: 'Manage Olivia' }).click();
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: 'Account' }).click();
  const scratch = page.getByRole('region', { name: 'Profile' }).getByLabel('Name');
  await scratch.clear();
  await scratch.press('Control+V');
  await expect(scratch).toHaveValue(new RegExp(`^${url}/invite\\?token=`));

  const phone = await (await browser.newContext({ ...PHONE, colorScheme: 'dark' })).newPage();
  await phone.goto(await scratch.inputValue());
  await signUp(phone, 'Max');
  await phone.getByRole('button', { name: 'More' }).tap();
  // Sign out opens where More was, so a tap that follows at once is half of a double tap, and is ignored.
  await phone.waitForTimeout(1000);
  await phone.getByRole('button', { name: 'Sign out' }).tap();
  await phone.waitForURL('**/sign-in*');

  await app.owner.post('/api/sign-in', { email: 'olivia@example.com', password: PASSWORD });
  const projectId = await app.addProject();
  const max = new Client(app.url);
  await max.post('/api/sign-in', { email: 'max@example.com', password: PASSWORD });
  const session = await max.launch({ projectId, prompt: 'echo "ready $((1 + 1))"' });
  await phone.goto(`${url}/sessions/${session.id}`);
  await phone.getByLabel('Email').fill('max@example.com');
  await phone.getByLabel('Password').fill(PASSWORD);
  await phone.getByRole('button', { name: 'Sign in' }).tap();
  await expect(phone.locator('.xterm')).toContainText('ready 2');
  await phone.locator('.xterm').click();
  await phone.keyboard.type('echo "typed $((2 + 2))"\n');
  await expect(phone.locator('.xterm')).toContainText('typed 4');

  await test.step('a chosen theme outlasts a reload', async () => {
    await page.getByRole('radio', { name: 'Use dark theme' }).click();
    await page.reload();
    await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  });
  await phone.context().close();
});
