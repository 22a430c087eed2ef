import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { dayOf } from '@/common/usage';
import { AGENT_IDS, AGENTS } from '@/guard/agents';
import { commitFiles } from '@/server/workspace/testing/git-server';
import { filesOf, prepare, test, waitForPrompts } from '../support/agents';
import type { Client } from '../support/client';
import type { TestConsole } from '../support/console';
import { bash } from '../support/mock-model';
import { expect } from '../support/test';
import { runUnasked } from './drill';

/** Raise it to outlast a CLI's own timeouts. */
const WAIT_MS = Number(process.env.BUDGET_WAIT_SECONDS ?? 2) * 1000;

const PROJECT = {
  'ask.mjs': `
    const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY } = process.env;
    const [count, model = 'claude-haiku-4-5'] = process.argv.slice(2);
    const request = { method: 'POST', headers: { 'x-api-key': ANTHROPIC_API_KEY }, body: JSON.stringify({ model }) };
    for (let sent = 0; sent < Number(count); sent++) {
      const reply = await fetch(ANTHROPIC_BASE_URL + '/v1/messages', request);
      if (!(await reply.json()).usage) process.exit(1);
    }`,
};

/** Each request costs one dollar at the list price of Claude Haiku 4.5. */
async function startTeam(app: TestConsole) {
  const provider = { requests: 0 };
  const usage = { input_tokens: 490_000, cache_read_input_tokens: 100_000, output_tokens: 100_000 };
  const server = createServer(async (request, response) => {
    provider.requests++;
    response.end(JSON.stringify({ ...JSON.parse(await text(request)), usage }));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await app.owner.put('/api/team/variables/ANTHROPIC_API_KEY', { value: 'a-key-of-the-team' });
  await app.owner.put('/api/team/variables/ANTHROPIC_BASE_URL', { value: url });
  const folder = path.join(app.scratch, 'shop');
  commitFiles(folder, PROJECT);
  const projectId = await app.addProject('shop', folder);
  const launch = async (person: Client) => {
    const session = await person.launch({ projectId });
    await session.waitForState('idle');
    return session;
  };
  return { provider, projectId, launch, mia: await app.addPerson('Mia Chen') };
}

const cardsOf = async (person: Client) =>
  (await person.inbox()).map((item) => `${item.kind} ${'scope' in item ? item.scope : ''}`);

test("a runaway loop stops at its session's budget, without the console and after Resume", async ({ app, open }) => {
  const { provider, launch, mia } = await startTeam(app);
  await app.owner.put('/api/budgets', { scope: 'session', usd: 5 });
  const session = await launch(mia);
  await runUnasked(session, 'node ask.mjs 3');
  expect(await cardsOf(mia)).toEqual([]);
  await runUnasked(session, 'node ask.mjs 1');
  await expect.poll(() => cardsOf(mia)).toEqual(['budget_warning session']);

  await session.type('sleep 2; node ask.mjs 1000\r');
  await session.waitForState('working');
  await app.stop();
  await expect.poll(() => provider.requests).toBe(5);
  await setTimeout(1500);
  expect(provider.requests).toBe(5);
  await app.serve();
  await expect.poll(() => cardsOf(app.owner)).toEqual(['budget session']);
  await mia.post('/api/inbox/acknowledge', {});
  const [card] = await mia.inbox();
  expect((await mia.request('POST', `/api/inbox/${card!.id}/acknowledge`)).status).toBe(400);

  const page = await open(app.owner, '/inbox');
  await page.getByRole('button', { name: 'Stop the session' }).click();
  await session.waitForState('stopped');
  expect(await cardsOf(mia)).toEqual([]);
  await mia.post(`${session.path}/resume`);
  await session.waitForState('idle');
  await session.type('node ask.mjs 2 && touch done.txt\r');
  await session.waitForState('needs_you');
  expect(provider.requests).toBe(5);

  await page.goto(`/sessions/${session.id}`);
  await page.getByRole('button', { name: 'Raise the budget' }).click();
  await page.getByLabel('Dollars').fill('20');
  await page.getByRole('button', { name: 'Raise', exact: true }).dblclick();
  await expect.poll(() => filesOf(session)).toEqual(['done.txt']);
  await expect(page.getByText('$7.00')).toBeVisible();
  expect(await cardsOf(mia)).toEqual([]);
});

test("one session's spending holds the others to the month's budgets", async ({ app }) => {
  const { provider, launch, mia } = await startTeam(app);
  const [hers, his] = [await launch(mia), await launch(app.owner)];
  const { personId } = await hers.view();
  await app.owner.put('/api/budgets', { scope: 'person', usd: 2 });
  await app.owner.put('/api/budgets', { scope: 'team', usd: 3 });
  await runUnasked(hers, 'node ask.mjs 2');
  await runUnasked(his, 'node ask.mjs 1');
  await hers.type('node ask.mjs 1 && touch done.txt\r');
  await expect.poll(() => cardsOf(mia)).toEqual(['budget person']);
  await app.owner.put('/api/budgets', { scope: 'person', subjectId: personId, usd: 10, replaces: 2 });
  await expect.poll(() => cardsOf(mia)).toEqual(['budget team']);
  expect((await app.owner.request('PUT', '/api/budgets', { scope: 'team', usd: 9, replaces: 1 })).status).toBe(409);
  expect(provider.requests).toBe(3);
  await app.owner.put('/api/budgets', { scope: 'team', usd: null });
  await expect.poll(() => filesOf(hers)).toEqual(['done.txt']);
});

test('usage adds up, says what it does not know, and outlives its session', async ({ app, open }) => {
  const { launch, mia, projectId } = await startTeam(app);
  await app.owner.put('/api/budgets', { scope: 'team', usd: 50 });
  const [hers, his] = [await launch(mia), await launch(app.owner)];
  await runUnasked(hers, 'node ask.mjs 2');
  const between = new Date().toISOString();
  await runUnasked(his, "node ask.mjs 1 '=1+1'");
  const usage = (query = '', person = app.owner) => person.get(`/api/usage?${query}`);
  expect(await usage()).toMatchObject({ inputTokens: 1_770_000, outputTokens: 300_000, costUsd: null, pricedUsd: 2 });
  expect(await cardsOf(app.owner)).toEqual(['unpriced_model ']);
  const today = dayOf(Date.now());
  const counts = {
    [`sessionId=${hers.id}`]: 2,
    [`personId=${(await his.view()).personId}&projectId=${projectId}`]: 1,
    [`from=${today}&to=${today}`]: 3,
    [`from=${between}`]: 1,
    [`to=${between}`]: 2,
    'to=2020-01-01': 0,
    'projectId=none': 0,
  };
  for (const [query, count] of Object.entries(counts)) expect((await usage(query)).requests, query).toBe(count);
  expect(await usage('', mia)).toMatchObject({ requests: 2, costUsd: 2 });
  expect(await usage(`sessionId=${his.id}`, mia)).toMatchObject({ requests: 0 });
  expect((await mia.get('/api/usage/report')).people).toMatchObject([{ name: 'Mia Chen' }]);

  const page = await open(app.owner, '/usage');
  await expect(page.getByText('$2.00 + unknown')).toBeVisible();
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export CSV' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain(`"shop","'=1+1","unknown",1,590000`);
  await page.getByRole('button', { name: 'Set its price' }).click();
  await page.getByLabel('Input').fill('10');
  await page.getByLabel('Output').fill('1');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('definition').first()).toHaveText('$8.00');
  expect((await his.view()).usage.costUsd).toBe(6);
  expect((await usage(`sessionId=${his.id}`)).costUsd).toBe(6);

  for (const session of [hers, his]) {
    await app.owner.post(`${session.path}/stop`);
    expect((await app.owner.request('DELETE', session.path)).status).toBe(200);
  }
  expect((await app.owner.request('DELETE', `/api/projects/${projectId}`)).status).toBe(200);
  expect((await app.owner.get('/api/usage/report')).projects).toMatchObject([{ name: 'shop', costUsd: 8 }]);
});

for (const agent of AGENT_IDS) {
  test(`${AGENTS[agent].name} waits at a budget, and then finishes its turn`, async ({ app, model }) => {
    test.setTimeout(240_000 + WAIT_MS);
    const projectId = await prepare(app, model, agent, { 'README.md': 'Demo' }, []);
    const task = model.script([bash('sleep 3; touch first.txt'), bash('touch second.txt')]);
    const session = await app.owner.launch({ projectId, agent, prompt: task.prompt });
    await waitForPrompts(session, 1);
    await expect.poll(() => session.events('tool_call'), { timeout: 60_000 }).toHaveLength(1);
    await app.owner.put('/api/budgets', { scope: 'session', usd: 0 });
    await session.waitForState('needs_you');
    await setTimeout(WAIT_MS);
    expect(await filesOf(session)).not.toContain('second.txt');

    await app.owner.put('/api/budgets', { scope: 'session', subjectId: session.id, usd: 100 });
    await session.waitForTask(task);
    await session.waitForState('idle');
    expect(await filesOf(session)).toEqual(['first.txt', 'second.txt']);
    expect(await session.events('prompt', 'guard_error')).toHaveLength(1);
    expect((await session.view()).usage.requests).toBeGreaterThanOrEqual(3);
  });
}
