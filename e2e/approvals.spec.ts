import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { PHONE } from './support/browser';
import { type Client, eventually, type SessionHandle } from './support/client';
import type { TestConsole } from './support/console';
import { bash, type MockModel, startMockModel, subagent, type Task, tool, write } from './support/mock-model';
import { expect, test } from './support/test';

const meta = { why: 'Customers see it at once.' };
const RULES = [
  { id: 'deploys', action: 'ask', any: ['deploy'], decidedBy: 'members', message: 'Deploys need a yes.', meta },
  { id: 'payroll', action: 'ask', any: ['payroll'], decidedBy: 'owners', message: 'Payroll needs an owner.', meta },
  { id: 'no-teapots', action: 'deny', any: ['teapot'], message: 'Use a kettle.', meta },
  { id: 'no-lava', action: 'block', any: ['lava'], message: 'Too hot.', meta },
];

let model: MockModel;
test.beforeEach(async ({ app }) => {
  model = await startMockModel();
  await app.owner.put('/api/guardrails', { ...(await app.owner.get('/api/guardrails')), rules: RULES });
});
test.afterEach(() => model.close());

/** Mia runs Claude Code, and Max is another member. */
async function team(app: TestConsole) {
  const [mia, max, projectId] = [await app.addPerson('Mia'), await app.addPerson('Max'), await app.addProject()];
  await app.provideAgent('claude');
  for (const [name, value] of Object.entries(model.variables('claude')))
    await mia.put(`/api/account/variables/${name}`, { value });
  const launch = (task: Task, options = {}) =>
    mia.launch({ projectId, agent: 'claude', prompt: task.prompt, ...options });
  return { mia, max, launch };
}

/** Each run of it adds a line to the file. */
const mark = (file: string) => `echo ran >> ${file}`;

async function runsOf(session: SessionHandle, file: string) {
  const marks = path.join((await session.view()).workspace!, file);
  return existsSync(marks) ? readFileSync(marks, 'utf8').split('\n').length - 1 : 0;
}

const resultOf = (task: Task, step: number) => eventually(`result ${step}`, async () => task.results[step], 90_000);
const card = (page: Page, text: string) => page.getByRole('article').filter({ hasText: text });
const press = (page: Page, text: string, name: string) =>
  card(page, text).getByRole('button', { name }).click({ timeout: 90_000 });
const decide = (person: Client, id: string, body = {}) =>
  person.request('POST', `/api/inbox/${id}/decision`, { decision: 'approve', ...body });

async function prompt(session: SessionHandle, task: Task) {
  await session.waitForState('idle');
  await session.type(task.prompt);
  await session.waitForScreen(task.prompt);
  await session.type('\r');
}

test('approve, reject, remember, a race, and a console or keeper that dies', async ({ app, open }) => {
  test.setTimeout(300_000);
  const { mia, max, launch } = await team(app);
  const files = ['once', 'rejected', 'kept', 'kept', 'race', 'restart', 'killed'].map((name) => `deploy-${name}`);
  const task = model.script(files.map((file) => bash(mark(file))));
  const session = await launch(task);
  const page = await open(mia, `/sessions/${session.id}`);
  const maxs = await open(max, '/inbox', PHONE);

  await session.waitForRequest();
  await expect(page.getByTestId('state')).toHaveText('Needs you');
  const folder = `~/work/${(await session.view()).workspace!.split('/').at(-1)}`;
  for (const text of ['Deploys need a yes.', meta.why, 'Mia', 'demo', folder, ' left'])
    await expect(card(maxs, 'deploy-once')).toContainText(text);
  expect(await runsOf(session, 'deploy-once')).toBe(0);
  await press(maxs, 'deploy-once', 'Approve once');
  await resultOf(task, 0);
  expect(await runsOf(session, 'deploy-once')).toBe(1);

  await press(page, 'deploy-rejected', 'Reject');
  await page.getByLabel('Note to the agent').fill('Wait until Monday.');
  await page.getByRole('button', { name: 'Send rejection' }).click();
  expect(await resultOf(task, 1)).toMatch(/Mia rejected.*Wait until Monday\./);
  expect(await runsOf(session, 'deploy-rejected')).toBe(0);

  await press(page, 'deploy-kept', 'Approve for the session');
  await resultOf(task, 3);
  expect(await runsOf(session, 'deploy-kept')).toBe(2);

  await test.step('of two people, one wins and the other sees who', async () => {
    const pages = [page, maxs];
    let arrived = 0;
    for (const each of pages) {
      // Neither decision goes out until both have been made.
      await each.route('**/decision', async (route) => {
        arrived++;
        await eventually('both decisions', async () => arrived >= 2);
        await route.continue();
      });
    }
    const replies = pages.map((each) => each.waitForResponse('**/decision'));
    await Promise.all(pages.map((each) => press(each, 'deploy-race', 'Approve once')));
    const statuses = (await Promise.all(replies)).map((reply) => reply.status());
    expect(statuses.toSorted()).toEqual([200, 409]);
    const winner = ['Mia', 'Max'][statuses.indexOf(200)];
    await expect(card(pages[statuses.indexOf(409)], 'deploy-race')).toContainText(`${winner} has already approved`);
    await resultOf(task, 4);
    expect(await runsOf(session, 'deploy-race')).toBe(1);
  });

  await expect(card(maxs, 'deploy-restart')).toBeVisible();
  await app.killConsole();
  await maxs.reload();
  await press(maxs, 'deploy-restart', 'Approve once');
  await resultOf(task, 5);
  expect(await runsOf(session, 'deploy-restart')).toBe(1);

  const last = await session.waitForRequest();
  process.kill(await app.keeperPid(session.id), 'SIGKILL');
  await session.waitForState('interrupted');
  expect(await runsOf(session, 'deploy-killed')).toBe(0);
  expect((await decide(mia, last.id)).status).toBe(409);
  await maxs.getByRole('radio', { name: 'Done' }).click();
  await expect(card(maxs, 'deploy-killed')).toContainText('Withdrawn');
  await expect(card(maxs, 'deploy-once')).toContainText('Approved by Max');
});

test('after an expiry, requests are refused at once until someone returns', async ({ app, open }) => {
  await app.owner.put('/api/tool-approvals', { ...(await app.owner.get('/api/tool-approvals')), waitSeconds: 2 });
  const { mia, launch } = await team(app);
  const task = model.script([bash(mark('deploy-expired')), bash(mark('deploy-refused'))]);
  const session = await launch(task);
  expect(await resultOf(task, 0)).toMatch(/nobody answered, .*Do not retry/);
  expect(await resultOf(task, 1)).toContain('nobody answered the last request');
  expect(await runsOf(session, 'deploy-expired')).toBe(0);
  expect(await runsOf(session, 'deploy-refused')).toBe(0);

  const page = await open(mia, '/inbox');
  await expect(card(page, 'Nobody answered')).toContainText('2 times');
  await press(page, 'Nobody answered', 'Acknowledge');
  await page.getByRole('radio', { name: 'Done' }).click();
  await expect(card(page, 'deploy-refused').filter({ hasText: 'Refused, unattended' })).toBeVisible();

  const later = model.script([bash(mark('deploy-later'))]);
  await prompt(session, later);
  await resultOf(later, 0);
  await expect
    .poll(async () => (await session.events('approval_closed')).map(({ outcome }) => outcome))
    .toEqual(['expired', 'refused', 'expired']);

  expect(await mia.inbox()).toMatchObject([{ kind: 'unanswered' }]);
  await page.goto(`/sessions/${session.id}`);
  await expect.poll(() => mia.inbox()).toEqual([]);
});

test('several requests wait at once, and Escape withdraws a held call', async ({ app, open }) => {
  const { mia, launch } = await team(app);
  const helper = model.script([bash(mark('deploy-helper'))]);
  const task = model.script([{ ...subagent(helper), background: true }, bash(mark('deploy-main'))]);
  const session = await launch(task);
  const page = await open(mia, '/inbox');
  await expect(page.getByRole('button', { name: 'Approve once' })).toHaveCount(2, { timeout: 90_000 });
  await press(page, 'deploy-helper', 'Approve once');
  await resultOf(helper, 0);
  expect(await runsOf(session, 'deploy-helper')).toBe(1);
  expect((await session.view()).state).toBe('needs_you');

  await session.type('\x1b');
  await expect(card(page, 'deploy-main')).toContainText('Withdrawn');
  await session.waitForState('idle');
  expect(await runsOf(session, 'deploy-main')).toBe(0);
});

test('Claude Code’s own prompts are answered in the Inbox or in the terminal', async ({ app, open }) => {
  const { mia, launch } = await team(app);
  const task = model.script([
    write('notes.txt', 'old line\n'),
    tool('Edit', { file_path: 'notes.txt', old_string: 'old line', new_string: 'new line' }),
    bash(mark('typed')),
  ]);
  const session = await launch(task, { permissionMode: 'manual' });
  const page = await open(mia, '/inbox');
  await press(page, '+old line', 'Approve once');
  await expect(card(page, '+new line')).toContainText('-old line');
  await press(page, '+new line', 'Reject');
  await page.getByLabel('Note to the agent').fill('Leave it.');
  await page.keyboard.press('Enter');
  expect(await resultOf(task, 1)).toContain('Leave it.');
  expect(readFileSync(path.join((await session.view()).workspace!, 'notes.txt'), 'utf8')).toBe('old line\n');

  await expect(card(page, mark('typed'))).toContainText('own permission prompt');
  await session.waitForScreen('Do you want to proceed?');
  await expect(async () => {
    // The dialog ignores keys for its first moments.
    await session.type('\r');
    await expect(card(page, mark('typed'))).toContainText('Answered in terminal', { timeout: 3000 });
  }).toPass();
  expect(await runsOf(session, 'typed')).toBe(1);
});

test('who may decide, and what no approval lifts', async ({ app, open }) => {
  const { owner } = app;
  const [mia, max] = [await app.addPerson('Mia'), await app.addPerson('Max')];
  const session = await mia.launch({ projectId: await app.addProject(), prompt: mark('deploy-payroll') });
  const run = async (line: string, answer: string) => {
    await session.waitForState('idle');
    const before = (await session.screen()).split(answer).length;
    await session.type(`${line}\r`);
    await eventually(answer, async () => (await session.screen()).split(answer).length > before);
  };
  const [page, mias] = [await open(owner, '/inbox'), await open(mia, '/inbox')];

  const { id } = await session.waitForRequest();
  await expect(card(mias, 'payroll')).toContainText('Waiting for an owner');
  expect((await decide(mia, id)).status).toBe(403);
  expect((await decide(max, id)).status).toBe(404);
  await press(page, 'Deploys need a yes.', 'Approve for the session');
  await expect.poll(() => runsOf(session, 'deploy-payroll')).toBe(1);

  await test.step('an approval is bound to its folder', async () => {
    await session.type(`mkdir sub && cd sub\r${mark('deploy-payroll')}\r`);
    expect((await session.waitForRequest()).call.cwd).toMatch(/\/sub$/);
    await session.type('\x03');
    await run('cd .. && echo "$((6 * 7))-back"', '42-back');
  });

  await test.step('an owner can allow a denied call, and its ask still holds', async () => {
    await run(mark('deploy-teapot'), 'Use a kettle.');
    await run(mark('deploy-lava'), 'Too hot.');
    await expect(page.getByRole('article', { name: /Call (denied|blocked)/ })).toHaveCount(2);
    expect((await owner.inbox()).map(({ kind }) => kind)).toEqual(['block', 'block']);
    await expect(card(mias, 'Use a kettle.')).toBeVisible();
    await expect(mias.getByRole('button', { name: 'Allow this call' })).toHaveCount(0);
    await expect(card(page, 'Too hot.').getByRole('button', { name: 'Allow this call' })).toHaveCount(0);
    const [blocked] = await owner.inbox();
    expect((await owner.request('POST', `/api/inbox/${blocked.id}/allow`, { fingerprint: '' })).status).toBe(403);

    await press(page, 'Use a kettle.', 'Allow this call');
    await page.getByRole('button', { name: 'Allow for this session' }).click();
    await expect(page.getByText('Tell the agent to try')).toBeVisible();
    await session.type(`${mark('deploy-teapot')}\r`);
    await decide(mia, (await session.waitForRequest()).id, { remember: true });
    await expect.poll(() => runsOf(session, 'deploy-teapot')).toBe(1);
    await run(mark('deploy-teapot-2'), 'Use a kettle.');
    expect(await runsOf(session, 'deploy-teapot-2')).toBe(0);
    expect(await runsOf(session, 'deploy-lava')).toBe(0);
    expect(await session.events('deny_allowed')).toMatchObject([{ by: owner.name, ruleId: 'no-teapots' }]);
  });
});

test('approved installs really work, and other system changes are refused at once', async ({ app, open }) => {
  test.setTimeout(360_000);
  const installed = () => spawnSync('dpkg-query', ['--status', 'hello']).status === 0;
  const hadHello = installed();
  const { mia, launch } = await team(app);
  const task = model.script([
    write('greeter/package.json', '{"name": "greeter", "version": "1.0.0", "bin": "greet.js"}'),
    write('greeter/greet.js', '#!/usr/bin/env node\nconsole.log(6 * 7 + " greetings")'),
    bash('npm install -g --offline --no-audit ./greeter'),
    bash('command -v greeter && greeter'),
    bash('sudo apt-get install -y ./local.deb'),
    bash(`sudo apt-get install -y hello && ${mark('after-apt')}`),
    bash('hello'),
  ]);
  const session = await launch(task);
  try {
    await press(await open(mia, '/inbox'), 'npm install -g', 'Approve once');
    expect(await resultOf(task, 3)).toMatch(new RegExp(`${(await session.view()).account}/.*/greeter\\s+42 greetings`));
    expect(await resultOf(task, 4)).toContain('cannot change the system');

    const request = await session.waitForRequest();
    expect(request).toMatchObject({ aptPackages: ['hello'], rememberable: false });
    expect((await decide(mia, request.id)).status).toBe(403);
    const page = await open(app.owner, `/inbox?item=${request.id}`);
    await expect(page.getByRole('article')).toContainText('The command above will not run');
    await press(page, 'hello', 'Approve and install');
    await expect(page.getByRole('article')).toContainText(/hello \d\S+ is now installed/, { timeout: 200_000 });
    expect(await resultOf(task, 5)).toMatch(/hello \d\S+ is now installed.*run the rest/);
    expect(await resultOf(task, 6)).toContain('Hello, world!');
    expect(await runsOf(session, 'after-apt')).toBe(0);
    expect(await session.events('approval_requested')).toHaveLength(2);
  } finally {
    if (!hadHello && installed()) execFileSync('apt-get', ['purge', '--yes', '-o', 'DPkg::Lock::Timeout=120', 'hello']);
  }
});
