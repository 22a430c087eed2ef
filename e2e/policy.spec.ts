import { readFileSync } from 'node:fs';
import type { Locator, Page } from '@playwright/test';
import type { SessionHandle } from './support/client';
import { confirmSave, openReview, save, unsavedBar } from './support/policy';
import { expect, test } from './support/test';

const GUARDRAILS = '/settings/guardrails';
const APPROVALS = '/settings/tool-approvals';

const own = (id: string, fields = {}) => ({ id, action: 'deny', any: [`^${id}`], meta: { why: 'A test' }, ...fields });
const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true });
const snapshotIds = async (session: SessionHandle) =>
  (await session.client.get(`${session.path}/guardrails`)).rules.map(({ id }: { id: string }) => id);

async function chooseAction(page: Page, title: string, action: string) {
  await page.getByRole('button', { name: `Action of ${title}:` }).click();
  await page.getByRole('menuitem', { name: action }).click();
}

async function verdictFor(page: Page, command: string) {
  await page.getByLabel('Call to test').fill(command);
  const verdict = page.getByRole('status', { name: 'Verdict' });
  await expect(verdict).toHaveAttribute('aria-busy', 'false');
  return verdict;
}

test('a draft reaches nothing until it is saved, and then only new sessions', async ({ app, open }) => {
  const projectId = await app.addProject();
  const line = 'touch release && echo "ran $((6*7))"';
  const page = await open(app.owner, GUARDRAILS);
  await button(page, 'Add rule').click();
  const form = page.getByRole('dialog');
  await expect(form.getByRole('radio', { name: 'Monitor' })).toBeChecked();
  await form.getByLabel('Name').fill('No releases');
  await form.getByLabel('Why it exists').fill('CI makes them.');
  await form.getByLabel('Pattern 1', { exact: true }).fill('touch release');
  await form.getByRole('radio', { name: 'Deny' }).click();
  await form.getByLabel('Message to the agent').fill('Push a tag instead.');
  await button(form, 'Add to draft').click();
  await page.getByRole('switch', { name: 'Wiping a disk' }).click();

  await expect(await verdictFor(page, `sh -c 'cd lib && /bin/touch "release"'`)).toContainText('Push a tag instead.');
  await expect(await verdictFor(page, 'echo "touch release"')).toContainText('No rule fires');
  await page.getByRole('link', { name: 'Projects' }).first().click();
  await page.getByRole('link', { name: 'Guardrails' }).click();
  await expect(unsavedBar(page)).toBeVisible();
  await page.reload();
  await expect(button(page, 'No releases')).toBeVisible();
  await expect(unsavedBar(page)).toContainText('2 in Guardrails');

  expect(await app.owner.get('/api/guardrails')).toMatchObject({ revision: 0, rules: [] });
  const before = await app.owner.launch({ projectId, prompt: line });
  await before.waitForScreen('ran 42');
  expect(await snapshotIds(before)).toContain('disk-wipe');

  const review = await openReview(page);
  const changes = review.getByRole('list', { name: 'Changes' }).getByRole('listitem');
  await expect(changes).toContainText([/Wiping a disk.*Weaker.*no longer block/, /No releases.*Added/]);
  await expect(changes.last()).not.toContainText('Weaker');
  await confirmSave(page);
  expect((await app.owner.get('/api/guardrails')).rules).toEqual([
    expect.objectContaining({
      id: 'no-releases',
      match: 'commands',
      meta: { title: 'No releases', why: 'CI makes them.', added: expect.stringMatching(/^\d{4}-\d\d-\d\d$/) },
    }),
    { id: 'disk-wipe', enabled: false },
  ]);

  const after = await app.owner.launch({ projectId, prompt: line });
  expect(await after.waitForScreen('Push a tag instead.')).not.toContain('ran 42');
  expect(await snapshotIds(after)).not.toContain('disk-wipe');
  await before.type('touch release && echo "again $((7*7))"\r');
  await before.waitForScreen('again 49');
  expect(await before.view()).toMatchObject({ revision: 0, currentRevision: 1 });

  await test.step('undoing an edit by hand, or Discard, leaves no draft', async () => {
    const toggle = page.getByRole('switch', { name: 'No releases' });
    await toggle.click();
    await expect(unsavedBar(page)).toBeVisible();
    await toggle.click();
    await expect(unsavedBar(page)).toHaveCount(0);
    await button(page, 'More for No releases').click();
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await expect(button(page, 'No releases')).toHaveCount(0);
    await button(page, 'Discard').click();
    await page.reload();
    await expect(button(page, 'No releases')).toBeVisible();
    await expect(unsavedBar(page)).toHaveCount(0);
  });

  await test.step('an old revision loads as a draft, and saves as a new one', async () => {
    await button(page, 'History').click();
    await expect(page.getByRole('dialog')).toContainText(/Olivia Owner.*Added no-releases; changed disk-wipe/);
    await button(page, 'As installed').click();
    await button(page, 'Load as draft').click();
    await expect(await openReview(page)).toContainText(/No releases.*Removed.*Weaker/);
    expect((await app.owner.get('/api/guardrails')).rules).toHaveLength(2);
    await confirmSave(page);
    expect(await app.owner.get('/api/guardrails')).toMatchObject({ revision: 2, rules: [] });
    expect((await app.owner.get('/api/guardrails?revision=1')).rules).toHaveLength(2);
  });
});

test('the rule form shows each fault at its field, and advises on the action', async ({ app, open }) => {
  const page = await open(app.owner, GUARDRAILS);
  await button(page, 'Add rule').click();
  const form = page.getByRole('dialog');
  const pattern = form.getByLabel('Pattern 1', { exact: true });
  await button(form, 'Add to draft').click();
  await expect(form.getByLabel('Why it exists')).toHaveAccessibleDescription(/Say why/);
  await expect(pattern).toHaveAccessibleDescription(/what the rule should fire on/);
  await expect(form.getByLabel('Name')).toBeFocused();
  await form.getByLabel('Name').fill('Publishing');
  await form.getByLabel('Why it exists').fill('It cannot be taken back.');

  await form.getByLabel('Looks at').selectOption('line');
  await button(form, 'Add to draft').click();
  await expect(pattern).toBeFocused();
  await form.getByLabel('Looks at').selectOption('commands');

  await form.getByLabel('How pattern 1 is matched').selectOption('regex');
  await pattern.fill('publish(');
  await expect(pattern).toHaveAccessibleDescription(/Not a valid regex/);
  await button(form, 'Add to draft').click();
  await expect(pattern).toBeFocused();
  await pattern.fill('publish');

  await button(form, 'Add near miss').click();
  const nearMiss = form.getByLabel('Near miss 1', { exact: true });
  await nearMiss.fill('npm publish --tag beta');
  await expect(nearMiss).toHaveAccessibleDescription(/The rule fires on/);
  await button(form, 'Add to draft').click();
  await expect(nearMiss).toBeFocused();
  await button(form, 'Add exception').click();
  await form.getByLabel('How exception 1 is matched').selectOption('contains');
  await form.getByLabel('Exception 1', { exact: true }).fill('--tag beta');
  await expect(form.getByRole('img', { name: 'Passes' })).toBeVisible();

  await form.getByText('Help me choose').click();
  await form.getByRole('radiogroup', { name: 'Can it be undone?' }).getByRole('radio', { name: 'No' }).click();
  await form.getByRole('radiogroup', { name: 'Is the match exact?' }).getByRole('radio', { name: 'Yes' }).click();
  await button(form, 'Use block').click();
  await expect(form).toContainText('This block rests on a loose pattern');
  await form.getByRole('radio', { name: 'Nudge' }).click();
  const message = form.getByLabel('Message to the agent');
  await message.fill('x'.repeat(300));
  await expect(message).toHaveAccessibleDescription(/Keep a nudge under 300/);
  await message.fill('x'.repeat(299));
  await expect(form).toContainText('This is a long nudge');
  await expect(unsavedBar(page)).toHaveCount(0);
  await button(form, 'Add to draft').click();
  await expect(unsavedBar(page)).toBeVisible();

  await test.step("a pack's rule takes options, and is reset", async () => {
    await button(page, 'Rewriting a protected branch').click();
    await form.getByLabel('Branches').fill('release/*, master');
    await button(form, 'Update draft').click();
    await expect(form).toHaveCount(0);
    await expect(await verdictFor(page, 'git push -f origin release/2')).toContainText('Rewriting a protected branch');
    await expect(await openReview(page)).toContainText('It will no longer cover main');
    await button(page, 'Keep editing').click();
    await button(page, 'More for Rewriting a protected branch').click();
    await page.getByRole('menuitem', { name: 'Reset to default' }).click();
    await expect(unsavedBar(page)).toContainText('1 in Guardrails');
  });

  await page.getByLabel('Kind of call').selectOption('Read');
  await expect(await verdictFor(page, '~/.ssh/id_ed25519')).toContainText('Reading secrets');
});

test("a save over another owner's is refused, and both owners' work can be kept", async ({ app, open }) => {
  const other = await app.addPerson('Otto Other', 'owner');
  await save(other, 'guardrails', { rules: [own('shared'), own('contested')] });
  const page = await open(app.owner, GUARDRAILS);
  await chooseAction(page, 'shared', 'Ask');
  await chooseAction(page, 'contested', 'Ask');
  await save(other, 'tool-approvals', { waitSeconds: 60 });
  const review = await openReview(page);
  await expect(review).toContainText('Review changes');

  // The other save lands after the click, and before the request.
  const theirs = [own('shared', { message: 'Theirs' }), own('contested', { action: 'nudge' }), own('added')];
  await page.route('**/api/guardrails', async (route) => {
    if (route.request().method() === 'PUT' && (await other.get('/api/guardrails')).revision === 2)
      await save(other, 'guardrails', { rules: theirs });
    await route.continue();
  });
  await button(review, 'Save changes').click();
  await expect(review).toContainText('Otto Other saved Guardrails meanwhile');
  expect(await other.get('/api/guardrails')).toMatchObject({ revision: 3, rules: theirs });

  await page.reload();
  await expect(unsavedBar(page)).toContainText('Otto Other saved Guardrails meanwhile');
  await expect((await openReview(page)).getByRole('list', { name: 'Changes' })).toContainText(/added.*Added/);
  await expect(button(review, 'Combine and review')).toBeDisabled();
  await review.getByRole('radiogroup', { name: 'contested' }).getByRole('radio', { name: 'Keep mine' }).click();
  await button(review, 'Combine and review').click();
  await confirmSave(page);
  expect((await other.get('/api/guardrails')).rules).toEqual([
    own('shared', { action: 'ask', message: 'Theirs' }),
    own('contested', { action: 'ask' }),
    own('added'),
  ]);
});

test('a draft outlives a pack that was switched off, and a revision its deleted project', async ({ app, open }) => {
  const projectId = await app.addProject();
  await save(app.owner, 'guardrails', { rules: [own('scoped', { scope: { except: { projects: [projectId] } } })] });
  await save(app.owner, 'guardrails', { rules: [] });
  await app.owner.request('DELETE', `/api/projects/${projectId}`);
  const page = await open(app.owner, GUARDRAILS);
  await button(page, 'History').click();
  await button(page, 'Revision 1').click();
  await expect(page.getByText('Except a deleted project')).toBeVisible();
  await button(page, 'Load as draft').click();
  await chooseAction(page, 'Wiping a disk', 'Ask');

  await save(app.owner, 'guardrails', { extends: [], rules: [own('theirs')] });
  const review = await openReview(page);
  await review.getByRole('radiogroup', { name: 'Recommended' }).getByRole('radio', { name: 'Keep mine' }).click();
  await button(review, 'Combine and review').click();
  await confirmSave(page);
  const saved = await app.owner.get('/api/guardrails');
  expect(saved.extends).toContain('recommended');
  expect(saved.rules.map(({ id }: { id: string }) => id)).toEqual(['theirs', 'scoped', 'disk-wipe']);

  await save(app.owner, 'guardrails', { rules: [{ id: 'disk-wipe', action: 'nudge' }] });
  await page.goto('/audit');
  await expect(page.getByText(/Changed disk-wipe from ask to nudge.*Weaker: Wiping a disk/)).toBeVisible();
});

test('rule files go into the draft and come out again; members only read', async ({ app, open }) => {
  const page = await open(app.owner, GUARDRAILS);
  const dialog = page.getByRole('dialog');
  const choose = (text: string) =>
    page
      .getByLabel('Rules file', { exact: true })
      .setInputFiles({ name: 'rules.json', mimeType: '', buffer: Buffer.from(text) });
  const many = Array.from({ length: 500 }, (_, n) =>
    own(`rule-${n}`, { examples: { should_fire: [`rule-${n} private`] } }),
  );
  await button(page, 'Import and export').click();
  await page.getByRole('menuitem', { name: 'Import' }).click();
  await choose('{\r\n"rules": [\r\n{"id": "a" "any": []}]}');
  await expect(dialog.getByRole('alert')).toContainText('line 3');
  await choose(JSON.stringify({ rules: [own('twice'), own('twice')] }));
  await expect(dialog.getByRole('alert')).toContainText('An earlier rule has the id "twice"');
  const file = { rules: [own('broken', { any: ['('] }), ...many] };
  await choose(`\uFEFF${JSON.stringify(file, null, 2).replaceAll('\n', '\r\n')}`);
  await expect(dialog.getByRole('alert')).toContainText('broken: Not a valid regex');
  await button(dialog, 'Import into draft').click();

  await expect(page.getByText('Has a fault')).toBeVisible();
  await expect(button(await openReview(page), 'Save changes')).toBeDisabled();
  await button(page, 'Keep editing').click();
  await button(page, 'More for broken').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await openReview(page);
  await confirmSave(page);
  await page.getByLabel('Search rules').fill('rule-499');
  await expect(page.getByRole('main').getByRole('listitem')).toHaveCount(1);

  const download = page.waitForEvent('download');
  await button(page, 'Import and export').click();
  await page.getByRole('menuitem', { name: 'Export' }).click();
  const exported = await (await download).path();
  expect(JSON.parse(readFileSync(exported, 'utf8'))).toEqual({
    extends: ['recommended', 'release', 'tool-installs'],
    rules: many,
  });
  await app.cli('check', exported);

  const theirs = await open(await app.addPerson('Mia Member'), GUARDRAILS);
  await expect(await verdictFor(theirs, 'rule-7')).toContainText('The call is refused');
  await expect(theirs.getByRole('switch')).toHaveCount(0);
  await expect(button(theirs, 'Add rule')).toHaveCount(0);
  await button(theirs, 'rule-7').click();
  await expect(theirs.getByRole('dialog')).toContainText('A test');
  await expect(theirs.getByRole('dialog')).not.toContainText('private');
  await theirs.goto(APPROVALS);
  await expect(theirs.getByRole('switch')).toBeDisabled();
});

test('Tool approvals is a draft too, and an exemption switches off nothing else', async ({ app, open }) => {
  const [mia, other] = [await app.addPerson('Mia Member'), await app.addPerson('Otto Other', 'owner')];
  const [projectId, sandbox] = [await app.addProject('shop'), await app.addProject('sandbox')];
  const install = 'npm install -g --offline ./no-such-tool >/dev/null 2>&1; echo "ran $((6*7))"';
  const page = await open(app.owner, APPROVALS);
  await page.getByLabel('Exempt').selectOption({ label: 'Mia Member' });
  await page.getByLabel('Exempt').selectOption({ label: 'sandbox' });
  await page.getByLabel('Who decides').selectOption('members');
  await button(page, 'Add tool').click();
  const form = page.getByRole('dialog');
  const command = form.getByRole('textbox', { name: 'Command' });
  await form.getByLabel('How it is matched').selectOption('regex');
  await command.fill('git push(');
  await expect(command).toHaveAccessibleDescription(/Not a valid regex/);
  await form.getByLabel('How it is matched').selectOption('starts');
  await command.fill('git push');
  await form.getByLabel('Who decides').selectOption('owners');
  await button(form, 'Add to draft').click();
  await expect(form).toHaveCount(0);
  await page.reload();
  await expect(await verdictFor(page, 'git -C lib push origin mine')).toContainText('owners only');

  expect(await app.owner.get('/api/tool-approvals')).toMatchObject({ revision: 0, tools: [] });
  const before = await mia.launch({ projectId, prompt: install });
  expect(await before.waitForRequest()).toMatchObject({ decidedBy: 'person' });

  await save(other, 'tool-approvals', { waitSeconds: 900 });
  await expect(unsavedBar(page)).toContainText('Otto Other saved Tool approvals meanwhile');
  const review = await openReview(page);
  await expect(review).toContainText('15 minutes');
  await button(review, 'Combine and review').click();
  await expect(review).toContainText(
    'Any member will be able to approve. It will no longer apply to sandbox, Mia Member.',
  );
  await confirmSave(page);
  expect(await mia.get('/api/tool-approvals')).toMatchObject({
    revision: 2,
    waitSeconds: 900,
    tools: [{ name: 'git push' }],
  });

  const asked = await app.owner.launch({ projectId, prompt: install });
  expect(await asked.waitForRequest()).toMatchObject({ decidedBy: 'members' });
  const everything = await snapshotIds(asked);
  for (const [person, project] of [
    [mia, projectId],
    [app.owner, sandbox],
  ] as const) {
    const exempt = await person.launch({ projectId: project, prompt: `${install}\ncat .env\ngit push origin mine` });
    expect(await exempt.waitForRequest()).toMatchObject({ decidedBy: 'owners' });
    expect(await exempt.waitForScreen('secret-read')).toContain('ran 42');
    const kept = await snapshotIds(exempt);
    expect(everything.filter((id: string) => !kept.includes(id))).toEqual(['tool-install', 'download-and-run']);
  }
  expect(await before.screen()).not.toContain('ran 42');

  await button(page, 'History').click();
  await button(page, 'Revision 1').click();
  await button(page, 'Load as draft').click();
  await expect(await openReview(page)).toContainText('It will no longer need approval.');
});
