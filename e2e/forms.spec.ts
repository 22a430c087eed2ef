import type { Locator, Page } from '@playwright/test';
import { inDatabase } from './support/database';
import { confirmSave, openReview, save } from './support/policy';
import { expect, test } from './support/test';

const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true });

/** Two clicks before the page can be drawn again. */
const clickTwice = (target: Locator) =>
  target.evaluate((element: HTMLElement) => {
    element.click();
    element.click();
  });

test("a rule's or a tool's open form keeps what another owner saves meanwhile", async ({ app, open }) => {
  const other = await app.addPerson('Oscar Owner', 'owner');
  const rule = { id: 'lava', action: 'deny', any: ['^lava'], message: 'Old', meta: { title: 'Lava', why: 'Hot' } };
  await save(other, 'guardrails', { rules: [rule] });
  const page = await open(app.owner, '/settings/guardrails');
  const form = page.getByRole('dialog');
  const saveDraft = async () => {
    await expect(form).toHaveCount(0);
    await openReview(page);
    await confirmSave(page);
  };

  await button(page, 'Lava').click();
  await form.getByLabel('Why it exists').fill('Very hot');
  await save(other, 'guardrails', { rules: [{ ...rule, action: 'block' }] });
  await expect(form).toContainText('That change is kept');
  await button(form, 'Update draft').click();
  await saveDraft();
  const [combined] = (await other.get('/api/guardrails')).rules;
  expect(combined).toMatchObject({ action: 'block', meta: { why: 'Very hot' } });

  await button(page, 'Lava').click();
  await form.getByLabel('Message to the agent').fill('Mine');
  await form.getByLabel('Why it exists').fill('Molten');
  await save(other, 'guardrails', { rules: [{ ...combined, message: 'Theirs' }] });
  await expect(form).toContainText('You both changed the same thing');
  await button(form, 'Update draft').click();
  await expect(form.getByRole('alert')).toHaveText('Choose which stands');
  await form.getByRole('radio', { name: 'Keep theirs' }).click();
  await button(form, 'Update draft').click();
  await saveDraft();
  expect((await other.get('/api/guardrails')).rules).toMatchObject([{ message: 'Theirs', meta: { why: 'Molten' } }]);

  const tool = { tool: 'mcp__github__*', name: 'GitHub', decidedBy: 'person' };
  await save(other, 'tool-approvals', { tools: [tool] });
  await page.goto('/settings/tool-approvals');
  await button(page, 'GitHub').click();
  await form.getByLabel('Name').fill('Code host');
  await save(other, 'tool-approvals', { tools: [{ ...tool, decidedBy: 'owners' }] });
  await expect(form).toContainText('That change is kept');
  await button(form, 'Update draft').click();
  await saveDraft();
  const { tools } = await other.get('/api/tool-approvals');
  expect(tools).toMatchObject([{ name: 'Code host', decidedBy: 'owners' }]);

  await button(page, 'Code host').click();
  await form.getByLabel('Name').fill('Forge');
  await save(other, 'tool-approvals', { tools: [] });
  await expect(form).toContainText('removed or renamed');
  await form.getByRole('radio', { name: 'Keep theirs' }).click();
  await button(form, 'Update draft').click();
  await expect(form).toHaveCount(0);
  await expect(page.getByText('No further tools')).toBeVisible();
});

test('a stale form for stored settings undoes nothing, even in a tab that hears no updates', async ({ app, open }) => {
  const { owner } = app;
  const page = await open(owner, '/settings/account');
  const name = page.getByLabel('Name', { exact: true });
  await name.fill('Liv');
  await owner.put('/api/me', { name: (await owner.get('/api/me')).name, email: 'new@example.com' });
  await expect(page.getByLabel('Email')).toHaveValue('new@example.com');
  await button(page, 'Save profile').click();
  await expect.poll(() => owner.get('/api/me')).toMatchObject({ name: 'Liv', email: 'new@example.com' });

  await page.getByLabel('Commit address').fill('mine@example.com');
  await owner.put('/api/account/git/author', { name: 'Bot', email: 'theirs@example.com' });
  await expect(page.getByLabel('Commit as')).toHaveValue('Bot');
  await button(page, 'Save author').click();
  await expect(page.getByText('This was changed to “theirs@example.com” meanwhile')).toBeVisible();
  await button(page, 'Save author').click();
  await expect(page.getByText('Author saved')).toBeVisible();
  expect((await owner.get('/api/account/git')).author).toEqual({ name: 'Bot', email: 'mine@example.com' });

  await page.routeWebSocket(/\/api\/live/, () => {});
  await page.reload();
  await name.fill('Olivia');
  await owner.put('/api/me', { name: 'Liv', email: 'newer@example.com' });
  await button(page, 'Save profile').click();
  await expect(page.getByLabel('Email')).toHaveValue('newer@example.com');
  await button(page, 'Save profile').click();
  await expect.poll(() => owner.get('/api/me')).toMatchObject({ name: 'Olivia', email: 'newer@example.com' });

  const id = await app.addProject();
  await page.goto(`/projects?set-up=${id}`);
  await page.getByLabel('Set-up command').fill('make mine');
  await owner.put(`/api/projects/${id}/set-up`, { command: 'make theirs' });
  await button(page, 'Save command').click();
  await expect(page.getByText('This was changed to “make theirs” meanwhile')).toBeVisible();
  expect((await owner.get(`/api/projects/${id}/set-up`)).command).toBe('make theirs');

  await page.goto('/inbox');
  await button(page, 'Notifications').click();
  await page.getByLabel('Team webhook').fill(`${owner.url}/mine`);
  await page.keyboard.press('Escape');
  await button(page, 'Keep editing').click();
  await owner.put('/api/webhook', { url: `${owner.url}/theirs` });
  const theirs = await owner.get('/api/webhook');
  await button(page, 'Save').click();
  await expect(page.getByText('set the webhook meanwhile')).toBeVisible();
  expect(await owner.get('/api/webhook')).toEqual(theirs);
  await button(page, 'Replace').click();
  await expect(page.getByLabel('Team webhook')).toHaveValue('');
  expect((await owner.request('DELETE', `/api/webhook?replaces=${theirs.webhook.id}`)).status).toBe(409);
});

test('a double click acts once, Escape asks before it drops input, and Back opens no dialog', async ({ app, open }) => {
  const { owner } = app;
  const page = await open(owner, '/settings/people');
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'Invite' }).click();
  await page.keyboard.press('Escape');
  await expect(dialog).toHaveCount(0);
  await page.getByRole('button', { name: 'Invite' }).click();
  await page.getByLabel('Who is it for?').fill('Mia');
  await page.mouse.click(5, 5);
  await page.keyboard.press('Escape');
  await button(page, 'Keep editing').click();
  await clickTwice(button(page, 'Create link'));
  // The second half of a slower double click lands on the next dialog.
  await button(page, 'Done').dispatchEvent('click', { detail: 2 });
  await expect(dialog).toContainText('Send this invite link');
  expect((await owner.get('/api/invites')).items).toMatchObject([{ note: 'Mia' }]);

  await page.goto('/projects');
  await page.getByRole('button', { name: 'Add project' }).first().click();
  await page.getByLabel('Repository').pressSequentially('x/shop.git');
  await expect(page.getByLabel('Name')).toHaveValue('shop');
  await page.keyboard.press('Escape');
  await button(page, 'Discard').click();
  await expect(dialog).toHaveCount(0);

  await app.addProject('first');
  const projectId = await app.addProject('second');
  await page.getByRole('link', { name: 'New session in second' }).click();
  await page.getByLabel('Commands').fill('echo once');
  await clickTwice(button(page, 'Start session'));
  await page.waitForURL(/\/sessions\/./);
  await page.goBack();
  await expect(page.getByRole('link', { name: /echo once/ })).toBeVisible();
  await expect(dialog).toHaveCount(0);
  expect((await owner.get('/api/sessions')).items).toMatchObject([{ projectId }]);
});

test("Acknowledge all asks before it closes other people's items or reports", async ({ app, open }) => {
  const { owner } = app;
  const member = await app.addPerson('Mia Member');
  const session = await member.launch({ projectId: await app.addProject() });
  const addItems = (count: number, kind: string, personId: string) =>
    inDatabase(app, (db) =>
      db.exec(`
        WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < ${count})
        INSERT INTO InboxItem (id, kind, rank, sessionId, personId, key, data, updatedAt)
        SELECT hex(randomblob(8)), '${kind}', 1, '${session.id}', '${personId}', n, '{}',
          strftime('%Y-%m-%dT%H:%M:%f+00:00', 'now') FROM up`),
    );
  const notices = () => owner.get('/api/inbox/notices');
  addItems(1200, 'guard_silent', owner.id);
  addItems(600, 'guard_silent', member.id);
  addItems(1, 'dispute', member.id);
  expect(await member.get('/api/inbox/notices')).toMatchObject({ own: 600, others: 0, reports: 0 });

  const page = await open(owner, '/inbox');
  const dialog = page.getByRole('dialog');
  await button(page, 'Acknowledge all').click();
  await expect(dialog).toContainText('Your own items (1,200)');
  await button(dialog, 'Acknowledge').click();
  await expect(dialog).toHaveCount(0);
  expect(await notices()).toMatchObject({ own: 0, others: 600, reports: 1 });

  await button(page, 'Acknowledge all').click();
  await dialog.getByLabel('Other people’s items (600)').check();
  addItems(1, 'guard_silent', member.id);
  await button(dialog, 'Acknowledge').click();
  await expect(dialog).toHaveCount(0);
  expect(await notices()).toMatchObject({ own: 0, others: 1, reports: 1 });

  await member.post('/api/inbox/acknowledge');
  expect(await notices()).toMatchObject({ others: 0, reports: 1 });
  await owner.post('/api/inbox/acknowledge');
  expect(await notices()).toMatchObject({ reports: 0 });
});
