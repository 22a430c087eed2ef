import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { PHONE } from './support/browser';
import { SessionHandle } from './support/client';
import { seedEvents, seedSessions } from './support/history';
import { expect, test } from './support/test';

const screenOf = (page: Page) => page.locator('.xterm-rows');

async function type(page: Page, line: string) {
  await expect(page.getByTestId('terminal')).toHaveAttribute('data-phase', 'live');
  await page.locator('.xterm-helper-textarea').focus();
  await page.keyboard.type(`${line}\n`);
}

/** Asks the pty, and checks that the page draws as many rows. */
async function sizeSeenBy(page: Page, session: SessionHandle, label: string) {
  await type(page, `echo ${label}=$(stty size)`);
  const pattern = new RegExp(`${label}=(\\d+) (\\d+)`);
  const [rows, cols] = pattern
    .exec(await session.waitForScreen(pattern))!
    .slice(1)
    .map(Number);
  await expect(screenOf(page).locator('> div')).toHaveCount(rows);
  return { rows, cols };
}

test('a newcomer sees a block in one click, and the terminal serves several viewers', async ({ app, open }) => {
  const { owner } = app;
  await app.addProject();
  const page = await open(owner, '/sessions');
  await page.getByRole('button', { name: 'Try it' }).click();
  await expect(screenOf(page)).toContainText('recursive-delete');
  await expect(page.getByTestId('doing-now')).toHaveText(/^Blocked .*: rm -rf/);
  const session = new SessionHandle(owner, page.url().split('/').at(-1)!);

  const wide = await sizeSeenBy(page, session, 'wide');
  await page.setViewportSize({ width: 900, height: 900 });
  await expect(screenOf(page).locator('> div')).not.toHaveCount(wide.rows);
  const narrow = await sizeSeenBy(page, session, 'narrow');
  expect(narrow.cols).toBeLessThan(wide.cols);
  expect(narrow.rows).toBeGreaterThan(wide.rows);

  await page.reload();
  await expect(screenOf(page)).toContainText(`narrow=${narrow.rows}`);

  await test.step('someone who only watches resizes nothing and answers nothing', async () => {
    const phone = await open(await app.addPerson('Otto Other', 'owner'), `/sessions/${session.id}`, PHONE);
    await expect(phone.getByRole('button', { name: 'Fit to this window' })).toBeVisible();
    // Device attributes, cursor position, a mode report and a colour. Both pages draw "asked" after the questions.
    const ask = String.raw`stty -echo -icanon; printf '\e[c\e[6n\e[?2004$p\e]11;?\aask%s' ed; IFS= read -rd x got`;
    await type(page, String.raw`${ask}; stty sane; echo " answers=$(printf %s "$got" | tr -cd '\033' | wc -c)"`);
    for (const viewer of [page, phone]) await expect(screenOf(viewer)).toContainText('asked');
    await page.keyboard.type('x');
    await expect(screenOf(phone)).toContainText(/answers=\d/);
    expect(await session.screen()).toContain('answers=3');
    expect(await sizeSeenBy(page, session, 'watched')).toEqual(narrow);

    expect((await sizeSeenBy(phone, session, 'phone')).cols).toBeLessThan(60);
    await expect(page.getByRole('button', { name: 'Fit to this window' })).toBeVisible();
    await type(phone, 'echo sleep$((1+1)); sleep 600');
    await session.waitForScreen('sleep2');
    await phone.getByRole('button', { name: 'Control C' }).tap();
    await session.waitForState('idle');
  });

  await test.step('it reconnects, and its links open', async () => {
    await app.killConsole();
    await expect(async () => {
      await type(page, `clear; echo ${app.url}/api/$(echo health)`);
      await expect(screenOf(page)).toContainText('/api/health', { timeout: 3000 });
    }).toPass();
    const opened = page.context().waitForEvent('page');
    await page.locator('.xterm-screen').hover({ position: { x: 40, y: 8 } });
    await expect(page.locator('.xterm-cursor-pointer')).toBeVisible();
    await page.locator('.xterm-screen').click({ position: { x: 40, y: 8 } });
    await expect(await opened).toHaveURL(`${app.url}/api/health`);
  });

  await test.step('the amber note gives way by itself', async () => {
    await type(page, 'rm -rf /srv/agent-guard-test');
    await type(page, 'true');
    await expect(page.getByTestId('doing-now')).toContainText('agent-guard-test');
    await expect(page.getByTestId('doing-now')).toHaveText('Waiting for a command', { timeout: 30_000 });
  });

  await test.step('a restart takes up the current revision', async () => {
    const rule = { id: 'no-teapots', action: 'deny', any: ['teapot'], message: 'Use a kettle.', meta: { why: 'Tea.' } };
    await owner.put('/api/guardrails', { ...(await owner.get('/api/guardrails')), rules: [rule] });
    await page.getByRole('button', { name: 'Restart on the current one' }).click();
    await page.getByLabel('Commands').fill('echo teapot');
    await page.getByRole('button', { name: 'Restart session' }).click();
    await expect(screenOf(page)).toContainText('Use a kettle.');
    await expect(page.getByText('older revision')).toBeHidden();

    await page.getByRole('tab', { name: 'Guardrails' }).click();
    await expect(page.getByRole('tabpanel')).toContainText('teapot');
    const download = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Download' }).click();
    await expect(page.getByRole('tabpanel')).toContainText(hash('sha256', readFileSync(await (await download).path())));
  });
});

test('a dry run is marked, says what would have been blocked, and is not remembered', async ({ app, open }) => {
  await app.addProject('first');
  const projectId = await app.addProject('second');
  const page = await open(app.owner, '/sessions?new');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Project', { exact: true }).selectOption(projectId);
  await dialog.getByLabel('Commands').fill('rm -rf /srv/agent-guard-test');
  await dialog.getByLabel('Read-only database').check();
  await dialog.getByLabel('Dry run').check();
  await dialog.getByRole('button', { name: 'Start session' }).click();
  await page.getByRole('tab', { name: 'Activity' }).click();
  await expect(page.locator('[data-event=guardrail_dry_run]')).toContainText('Would have blocked');
  await expect(page.getByText('Dry run', { exact: true })).toBeVisible();

  await page.getByRole('link', { name: 'Sessions' }).first().click();
  await expect(page.getByRole('region', { name: 'Idle' })).toContainText('Dry run');
  await page.getByRole('button', { name: 'New session' }).click();
  await expect(dialog.getByLabel('Project', { exact: true })).toHaveValue(projectId);
  await expect(dialog.getByLabel('Read-only database')).toBeChecked();
  await expect(dialog.getByLabel('Dry run')).not.toBeChecked();
});

test('a shell is not idle before it has run the lines of its prompt', async ({ app }) => {
  const session = await app.owner.launch({ projectId: await app.addProject(), prompt: 'true\nfalse' });
  await expect.poll(() => session.view(), { intervals: [5] }).toMatchObject({ state: 'idle' });
  expect(await session.events('tool_call')).toMatchObject([{ outcome: 'ok' }, { outcome: 'failed' }]);
});

test('long lists draw little, and a live update fetches only their head', async ({ app, open }) => {
  const session = await app.owner.launch({ projectId: await app.addProject(), name: 'Busy' });
  await session.waitForState('idle');
  await session.type('read line\r');
  await session.waitForState('working');
  seedEvents(app, session.id, 3000);
  seedSessions(app, session.id, 'Ended', 1200);
  const toEnd = (page: Page, last: string) =>
    expect(async () => {
      await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
      await expect(page.getByText(last, { exact: true })).toBeVisible({ timeout: 200 });
    }).toPass({ intervals: [100] });

  const page = await open(app.owner, `/sessions/${session.id}?tab=activity`);
  await toEnd(page, 'Started');
  expect(await page.locator('[data-event]').count()).toBeLessThan(60);
  const oldCall = page.locator('[data-event=tool_call]', { hasText: 'read line' });
  await expect(oldCall).toContainText('Running');
  const fetched: string[] = [];
  page.on('request', (request) => fetched.push(request.url()));
  await session.type('\r');
  await expect(oldCall).toContainText('Done');
  await session.type('echo newest\r');
  await page.getByRole('button', { name: /\d new/ }).click();
  await expect(page.locator('[data-event]').first()).toContainText('echo newest');
  expect(fetched.filter((url) => url.includes('cursor='))).toEqual([]);
  await page.getByRole('radio', { name: 'Blocks' }).click();
  await expect(page.getByText('Nothing of this kind yet')).toBeVisible();

  await page.goto('/sessions');
  await toEnd(page, 'Ended 1199');
  expect(await page.getByTestId('doing-now').count()).toBeLessThan(40);
  await page.getByRole('searchbox').fill('Ended 777');
  await expect(page.getByTestId('doing-now')).toHaveCount(1);
  await page.getByLabel('Agent', { exact: true }).selectOption('claude');
  await expect(page.getByText('No session matches')).toBeVisible();
});
