import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { GIT_TOKEN, startGitServer } from '@/server/workspace/testing/git-server';
import { stateOf } from '@/server/workspace/testing/state';
import { SessionHandle } from './support/client';
import { bash, MOCK_KEY, startMockModel, write } from './support/mock-model';
import { expect, test } from './support/test';

const SHOP = {
  'package.json': JSON.stringify({
    name: 'shop',
    scripts: { test: 'node test.js' },
    dependencies: { money: 'file:vendor/money' },
  }),
  '.npmrc': 'offline=true\naudit=false\nupdate-notifier=false\npackage-lock=false\n',
  '.gitignore': 'node_modules\n',
  'vendor/money/package.json': '{"name": "money", "version": "1.0.0"}',
  'vendor/money/index.js': 'exports.cents = (amount) => Math.round(amount * 100);\n',
  'total.js': "const { cents } = require('money');\nexports.total = (a, b) => cents(a - b);\n",
  'test.js': "require('assert').equal(require('./total').total(1, 2), 300);\nconsole.log('all', 'green');\n",
};
const PAYMENT_KEY = 'payments-0b7c41d2e9aa';

test("a member's day: from a private repository to a pushed branch, with an undo on the way", async ({ app, open }) => {
  const [server, model] = [await startGitServer(SHOP), await startMockModel()];
  try {
    await app.provideAgent('claude');
    const mia = await app.addPerson('Mia Member');

    await test.step('an owner adds the project and its set-up', async () => {
      const page = await open(app.owner, '/projects');
      await page.getByRole('button', { name: 'Add project' }).click();
      const dialog = page.getByRole('dialog');
      await dialog.getByLabel('Repository').fill(server.url);
      await expect(dialog.getByLabel('Name')).toHaveValue('shop');
      await dialog.getByRole('button', { name: 'Add project' }).click();
      await expect(dialog).toContainText('asks for a git token');
      await dialog.getByLabel('Git token').fill(GIT_TOKEN);
      await dialog.getByRole('button', { name: 'Save token' }).click();

      await page.getByRole('link', { name: 'Set up shop' }).click();
      await page.getByLabel('Set-up command').fill('npm install\necho "PORT=$PORT" >> .env');
      await page.getByRole('button', { name: 'Save command' }).click();
      await expect(page.getByText('Set-up command saved')).toBeVisible();
      await page.getByRole('button', { name: 'Add file' }).click();
      await dialog.getByLabel('Path').fill('.env');
      await dialog.getByLabel('Content').fill(`PAYMENTS=${PAYMENT_KEY}\n`);
      await dialog.getByRole('button', { name: 'Store' }).click();
      await expect(page.getByRole('button', { name: 'Replace .env' })).toBeVisible();
      await page.close();
    });

    const fix = model.script(
      [
        bash("sed -i 's/a - b/a + b/' total.js"),
        write('NOTES.md', 'The total was a difference.\n'),
        bash('head -c 3000 /dev/urandom > sample.bin; chmod 640 sample.bin; ln -s NOTES.md README.md; npm test'),
      ],
      'Fix the total',
    );
    const page = await open(mia, '/sessions');
    await test.step('the first launch asks for her own token and key', async () => {
      await mia.put('/api/account/variables/ANTHROPIC_BASE_URL', { value: model.url });
      await page.goto('/projects');
      await page.getByRole('link', { name: 'New session in shop' }).click();
      const dialog = page.getByRole('dialog', { name: 'New session' });
      const start = dialog.getByRole('button', { name: 'Start session' });
      await expect(dialog).toContainText('asks for a git token');
      await expect(start).toBeDisabled();
      await dialog.getByLabel('Git token').fill('a-mistyped-token');
      await dialog.getByLabel('Git token').press('Enter');
      await expect(dialog).toContainText('refused your git token');
      await dialog.getByLabel('Git token').fill(GIT_TOKEN);
      await dialog.getByRole('button', { name: 'Save token' }).click();
      await expect(dialog.getByRole('combobox', { name: 'Base branch' })).toHaveText('main');

      await expect(dialog).toContainText('You are not signed in to Claude Code');
      await dialog.getByRole('button', { name: 'Store a key for Claude Code' }).click();
      await page.getByLabel('Value').fill(MOCK_KEY);
      await page.getByLabel('Value').press('Enter');
      await expect(dialog).not.toContainText('You are not signed in');
      await dialog.getByLabel('Prompt').fill(fix.prompt);
      await start.click();
      await page.waitForURL(/sessions\/[\w-]{36}/);
    });

    const session = new SessionHandle(mia, page.url().split('/').pop()!);
    await fix.finished;
    await session.waitForState('idle');
    const { branch, ...view } = await session.view();
    const workspace = view.workspace!;
    expect(fix.results[2]).toContain('all green');
    expect(await session.events('project_set_up')).toMatchObject([{ log: expect.stringContaining('added 1 package') }]);
    expect(readFileSync(path.join(workspace, '.env'), 'utf8')).toMatch(
      new RegExp(`^PAYMENTS=${PAYMENT_KEY}\nPORT=\\d{5}\n$`),
    );
    const state = () => stateOf(workspace, statSync(workspace));
    const before = state();

    await test.step('a hard reset is not held', async () => {
      const mistake = model.script([bash('git reset --hard && git clean -fd')], 'Tidy up');
      await session.type(mistake.prompt);
      await session.waitForScreen(mistake.prompt);
      await session.type('\r');
      await mistake.finished;
      await session.waitForState('idle');
      expect(mistake.results[0]).toMatch(/agent-guard \(discard-work\).*checkpoint was saved/);
      expect(await session.events('approval_requested')).toEqual([]);
      expect(existsSync(path.join(workspace, 'NOTES.md'))).toBe(false);
      expect(readFileSync(path.join(workspace, 'total.js'), 'utf8')).toBe(SHOP['total.js']);
    });

    await test.step('Restore brings back every byte', async () => {
      await page.getByRole('tab', { name: 'Activity' }).click();
      await page.locator('[data-event=guardrail_nudged]').getByRole('button').click();
      await expect(page.getByRole('list', { name: 'Changed files' })).toContainText(
        '-exports.total = (a, b) => cents(a + b);',
      );
      await page.getByRole('button', { name: 'Rewind to before this' }).click();
      await page.getByRole('button', { name: 'Rewind', exact: true }).click();
      await expect(page.locator('[data-event=checkpoint_restored]')).toBeVisible();
      expect(state()).toBe(before);
    });

    await test.step('Commit and push puts the branch on the server, without .env', async () => {
      await page.getByRole('tab', { name: 'Changes' }).click();
      await expect(page.getByText('4 files changed')).toBeVisible();
      await expect(page.getByRole('tabpanel')).not.toContainText('PAYMENTS');
      await page.getByRole('button', { name: 'Commit and push' }).click();
      await mia.request('DELETE', `/api/account/git/tokens/${encodeURIComponent(server.origin)}`);
      const dialog = page.getByRole('dialog');
      await dialog.getByRole('button', { name: 'Commit and push' }).click();
      await dialog.getByLabel('Git token').fill(GIT_TOKEN);
      // It would push without the token that has just been typed.
      await expect(dialog.getByRole('button', { name: 'Push', exact: true })).toBeDisabled();
      await dialog.getByRole('button', { name: 'Save token' }).click();
      await expect(page.getByRole('link', { name: 'Open a pull request' })).toHaveAttribute(
        'href',
        `${server.origin}/acme/shop/compare/main...${branch}?expand=1`,
      );
      expect(server.git('log', '--format=%an <%ae> %s', '--name-only', `main..${branch}`)).toBe(
        'Mia Member <mia@example.com> Fix the total\n\nNOTES.md\nREADME.md\nsample.bin\ntotal.js',
      );
      expect(server.git('for-each-ref', '--format=%(refname)')).toBe(`refs/heads/${branch}\nrefs/heads/main`);
    });

    await test.step('deleting the session warns first, and frees the checkout', async () => {
      await page.getByRole('button', { name: 'Delete session' }).click();
      await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText(['2 checkpoints of discarded work']);
      await page.getByRole('button', { name: 'Delete and lose this work' }).click();
      await page.waitForURL(/sessions$/);
      expect(existsSync(workspace)).toBe(false);
    });
  } finally {
    await Promise.all([server.close(), model.close()]);
  }
});
