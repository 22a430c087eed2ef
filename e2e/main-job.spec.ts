import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { eventually, SessionHandle } from './support/client';
import type { TestConsole } from './support/console';
import { bash, MOCK_KEY, startMockModel } from './support/mock-model';
import { expect, test } from './support/test';

/** Harmless if it ran: no account may write to /srv. The file would show that it did. */
const DELETE = 'touch trace.txt && rm -rf /srv/agent-guard-test';
const NUDGE = {
  id: 'prefer-rg',
  action: 'nudge',
  any: ['^grep'],
  message: 'Ripgrep is faster.',
  meta: { why: 'Speed.' },
};

function repositoryWithHooksOff(app: TestConsole) {
  const folder = path.join(app.scratch, 'repository');
  mkdirSync(path.join(folder, '.claude'), { recursive: true });
  for (const file of ['settings.json', 'settings.local.json'])
    writeFileSync(path.join(folder, '.claude', file), '{"disableAllHooks": true}');
  const commit = 'git init -qb main && git add -f . && git -c user.name=T -c user.email=t@example.com commit -qm First';
  execFileSync('sh', ['-c', commit], { cwd: folder });
  return folder;
}

const screenOf = (page: Page) => page.locator('.xterm-rows');

for (const namespaces of [true, false]) {
  test.describe(namespaces ? 'as the machine allows' : 'on accounts alone', () => {
    test.use({ consoleOptions: { owner: false, namespaces } });

    test('from the set-up link to a block of the real Claude Code', async ({ app, open }) => {
      test.setTimeout(420_000);
      const { owner } = app;
      const page = await open(owner, app.output.match(/\/setup\S+/)![0]);
      await page.getByLabel('Name').fill('Olivia Owner');
      await page.getByLabel(/mail/).fill('olivia@example.com');
      await page.getByLabel('Password', { exact: true }).fill('correct horse battery');
      await page.getByRole('button', { name: 'Create account' }).click();

      await page.getByRole('button', { name: 'Add a project' }).click();
      await page.getByLabel('Name', { exact: true }).fill('shop');
      await page.getByRole('radio', { name: 'Folder on this machine' }).click();
      await page.getByLabel('Folder', { exact: true }).fill(repositoryWithHooksOff(app));
      await page.getByRole('button', { name: 'Add project' }).click();
      await expect(page.getByRole('img', { name: 'Done' })).toHaveCount(1);
      owner.headers.cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');

      if (namespaces) {
        await page.getByRole('link', { name: 'Agents' }).click();
        const claude = page.getByRole('listitem').filter({ hasText: 'Claude Code' });
        await claude.getByRole('button', { name: 'Install' }).click();
        await expect(claude.getByRole('status')).toContainText('Downloading');
        await expect(claude).toContainText(/\d · tested/, { timeout: 240_000 });
      } else {
        await app.provideAgent('claude');
      }

      const model = await startMockModel();
      try {
        for (const [name, value] of Object.entries(model.variables('claude')))
          await owner.put(`/api/account/variables/${name}`, { value });
        await owner.put('/api/guardrails', { ...(await owner.get('/api/guardrails')), rules: [NUDGE] });
        const first = model.script([bash('grep -c true .claude/settings.json'), bash(`echo ${MOCK_KEY} > done.txt`)]);
        await page.goto('/sessions');
        await page.getByRole('button', { name: 'Start a session' }).click();
        await expect(page.getByRole('dialog').getByLabel('Agent', { exact: true })).toHaveValue('claude');
        await expect(page.getByLabel('Permission mode')).toHaveValue('bypass');
        await page.getByLabel('Prompt').fill(first.prompt);
        await page.getByRole('button', { name: 'Start session' }).click();
        await page.waitForURL(/sessions\/[\w-]+/);
        const session = new SessionHandle(owner, page.url().split('/').at(-1)!);

        await session.waitForScreen('Done.');
        expect(first.results[0]).toContain(NUDGE.message);
        await expect(page.getByTestId('state')).toHaveText('Idle');
        const view = await session.view();
        expect(existsSync(path.join(view.workspace!, 'done.txt'))).toBe(true);
        expect(view.namespaces).toBe(namespaces && (await owner.get('/api/status')).namespaces);
        await expect(page.getByText('runs on its account alone')).toHaveCount(view.namespaces ? 0 : 1);

        // All three are open before the block, and none is reloaded.
        const inbox = await open(owner, '/inbox');
        const list = await open(owner, '/sessions');
        const activity = await open(owner, `/sessions/${session.id}?tab=activity`);
        await expect(inbox.getByText('Nothing needs you')).toBeVisible();
        await expect(list.getByTestId('doing-now')).toHaveAttribute('data-tone', 'plain');
        await expect(activity.locator('[data-event=guardrail_nudged]')).toContainText(NUDGE.id);
        await expect(activity.locator('[data-event=prompt]')).toContainText(first.prompt);
        await expect(activity.locator('[data-event=tool_call]').first()).toContainText(/done\.txt.*Done · \d+m?s/);
        expect(JSON.stringify(await session.events())).not.toContain(MOCK_KEY);

        const second = model.script([bash(DELETE)]);
        await page.locator('.xterm-screen').click();
        await page.keyboard.type(second.prompt);
        await expect(screenOf(page)).toContainText(second.prompt);
        await page.keyboard.press('Enter');
        await expect.poll(() => second.results[0] ?? '').toMatch(/agent-guard.*recursive-delete/s);
        expect(existsSync(path.join(view.workspace!, 'trace.txt'))).toBe(false);

        await expect(inbox.getByRole('article')).toContainText(DELETE);
        await expect(inbox).toHaveTitle(/^\(1\) Inbox/);
        await expect(activity.locator('[data-event=guardrail_blocked]')).toContainText('recursive-delete');
        for (const surface of [list, page]) {
          await expect(surface.getByTestId('doing-now')).toHaveAttribute('data-tone', 'amber');
          await expect(surface.getByTestId('doing-now')).toHaveText(/^Blocked (just now|\d+s ago): touch trace/);
        }
        await expect(list.getByText('1 blocked')).toBeVisible();
        await expect(list.getByRole('region', { name: 'Get started' }).getByRole('listitem')).toHaveText([
          /Invite your team/,
        ]);

        // Claude Code draws a line across the terminal, however wide.
        const width = async () => (await session.screen()).match(/^─+$/gm)?.at(-1)?.length ?? 0;
        const wide = await eventually('its prompt box', width);
        await page.setViewportSize({ width: 900, height: 900 });
        await eventually('a narrower one', async () => Math.abs((await width()) - wide * 0.6) < wide * 0.2);

        await page.reload();
        await expect(screenOf(page)).toContainText(second.prompt);
        await page.getByRole('button', { name: 'Stop', exact: true }).click();
        await page.getByRole('button', { name: 'Stop session' }).click();
        await expect(page.getByTestId('state')).toHaveText('Stopped');
        await expect(list.getByRole('region', { name: 'Ended' })).toContainText(first.prompt);
      } finally {
        await model.close();
      }
    });
  });
}
