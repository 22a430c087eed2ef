import type { Locator, Page } from '@playwright/test';
import { runLine, runUnasked } from './drills/drill';
import { PHONE } from './support/browser';
import { type Client, eventually, type SessionHandle } from './support/client';
import { confirmSave, openReview, save, unsavedBar } from './support/policy';
import { webServer } from './support/stand-ins';
import { expect, offlineTest as test } from './support/test';

const NETWORK = '/settings/network';

const button = (within: Page | Locator, name: string) => within.getByRole('button', { name });
const card = (page: Page, text: string) => page.getByRole('article').filter({ hasText: text });
const row = (within: Locator, text: string) => within.getByRole('listitem').filter({ hasText: text });
const hostsOf = async ({ client, path }: SessionHandle) => (await client.get(`${path}/hosts`)).items;

async function launch(person: Client, projectId: string) {
  const session = await person.launch({ projectId });
  await session.waitForScreen(/\$$/);
  return session;
}

test('a team monitors, turns what it saw into its list, and then denies the rest', async ({ app, network, open }) => {
  await network.listen(webServer(), '203.0.113.5', 80, ['api.test', 'cdn.test', 'paste.test']);
  const [other, projectId] = [await app.addPerson('Otto Other', 'owner'), await app.addProject()];
  expect(await app.owner.get('/api/network')).toMatchObject({ revision: 0, unlisted: 'ask', hosts: [] });
  const malformed = { revision: 0, unlisted: 'ask', hosts: [{ host: 'a b', action: 'allow' }] };
  expect((await app.owner.request('PUT', '/api/network', malformed)).body.error.fields[0].path).toBe('hosts.0.host');
  await app.owner.put('/api/network', { revision: 0, unlisted: 'monitor', hosts: [] });
  expect((await app.owner.get('/api/audit?action=policy.saved')).items[0].summary).toContain('Weaker: Hosts that');

  const watched = await launch(app.owner, projectId);
  await runUnasked(
    watched,
    'for n in $(seq 20); do curl -fsS api.test >/dev/null; done; curl -fsS cdn.test paste.test',
  );
  await eventually('the counts', async () => (await hostsOf(watched)).length === 3);
  expect(await watched.events('guardrail_monitored')).toHaveLength(3);
  const page = await open(app.owner, `/sessions/${watched.id}?tab=activity&show=Hosts`);
  await expect(row(page.getByRole('list', { name: 'Hosts' }), 'api.test:80')).toContainText(
    /20 connections · [\d.]+ kB sent/,
  );

  await page.goto(NETWORK);
  await button(page, 'Add host').click();
  const form = page.getByRole('dialog');
  const host = form.getByRole('textbox', { name: 'Host' });
  await host.fill('*.com');
  await button(form, 'Add to draft').click();
  await expect(host).toHaveAccessibleDescription(/anyone can own/);
  await host.fill('https://Paste.test/raw');
  await form.getByRole('radio', { name: 'Deny' }).click();
  await button(form, 'Add to draft').dblclick();
  const seen = page.getByRole('region', { name: 'Reached or refused' });
  await expect(row(seen, 'paste.test')).toContainText('Denied by your list');
  await button(seen, 'Allow the 2 that were reached').click();
  await expect(row(seen, 'cdn.test')).toContainText('Allowed');
  await page
    .getByRole('radiogroup', { name: 'Hosts that are not on the list' })
    .getByRole('radio', { name: 'Deny' })
    .click();
  await page.getByLabel('Call to test').fill('curl https://api.test https://new.test');
  await expect(page.getByRole('status', { name: 'Verdict' })).toContainText('new.test:443 is not on the network list');

  await save(other, 'network', { fetchTool: 'ask' });
  await expect(unsavedBar(page)).toContainText('Otto Other saved Network meanwhile');
  const review = await openReview(page);
  await button(review, 'Combine and review').click();
  await expect(review).toContainText('Sessions will reach it without asking.');
  await expect(review.getByRole('region', { name: 'Backtest' })).toContainText('paste.test:80');
  await confirmSave(page);
  expect(await app.owner.get('/api/network')).toMatchObject({
    unlisted: 'deny',
    fetchTool: 'ask',
    hosts: { length: 3 },
  });

  const strict = await launch(app.owner, projectId);
  await runUnasked(strict, 'curl -fsS api.test');
  await runLine(strict, 'curl -fsS paste.test/secret');
  expect(await strict.events('guardrail_blocked')).toMatchObject([
    { ruleId: 'network:denied', summary: 'paste.test:80' },
  ]);
  expect((await strict.view()).doingNow).toMatchObject({ tone: 'amber' });
  await page.goto('/inbox');
  await expect(card(page, 'Connection refused')).toContainText('curl -fsS paste.test/secret');
  const { rules } = await app.owner.get('/api/rule-health');
  expect(rules.find(({ id }: { id: string }) => id === 'network:denied')).toMatchObject({ hits: 1 });
});

test("a host's card is for its person, a private address is for owners, and Always lasts", async ({
  app,
  network,
  open,
}) => {
  await network.listen(webServer(), '203.0.113.5', 80, ['api.test']);
  await network.listen(webServer(), '10.0.0.5', 8080, ['wiki.test']);
  const [mia, shop, blog] = [await app.addPerson('Mia'), await app.addProject('shop'), await app.addProject('blog')];
  const session = await launch(mia, shop);
  const [hers, owners] = [await open(mia, '/inbox', PHONE), await open(app.owner, '/inbox')];

  await session.type('curl -fsS api.test/orders\r');
  await expect(card(hers, 'api.test:80')).toContainText('curl -fsS api.test/orders');
  await expect(button(owners, 'Always for this project')).toBeVisible();
  await expect(button(hers, 'Always for this project')).toHaveCount(0);
  await button(hers, 'Approve for this session').dblclick();
  await session.waitForScreen('Served by api.test');

  await session.type('curl -fsS wiki.test:8080\r');
  await button(card(hers, 'wiki.test:8080'), 'Approve for this session').click();
  await expect(card(hers, 'is a private address')).toContainText('Waiting for an owner');
  await button(card(owners, 'is a private address'), 'Always for this project').click();
  await session.waitForScreen('Served by wiki.test');
  expect((await mia.get('/api/network')).hosts).toEqual([]);
  await button(owners, 'Review').click();
  await openReview(owners);
  await confirmSave(owners);

  await runUnasked(await launch(mia, shop), 'curl -fsS wiki.test:8080');
  expect(await runLine(await launch(mia, blog), 'curl -fsS wiki.test:8080')).toMatchObject({ asked: true });
});
