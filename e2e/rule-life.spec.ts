import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { DAY_MS } from '@/common/analytics';
import { type Client, eventually, type SessionHandle } from './support/client';
import { ROOT } from './support/console';
import { inDatabase } from './support/database';
import { bash, startMockModel } from './support/mock-model';
import { confirmSave, openReview, save } from './support/policy';
import { expect, test } from './support/test';

const button = (within: Page | Locator, name: string | RegExp) => within.getByRole('button', { name, exact: true });
const rowOf = (page: Page, list: string, text: string) =>
  page.getByRole('list', { name: list }).getByRole('listitem').filter({ hasText: text });
const repeat = <Item>(count: number, make: (index: number) => Item) => Array.from({ length: count }, (_, n) => make(n));
const healthOf = async (owner: Client, id: string, days = 30) =>
  (await owner.get(`/api/rule-health?days=${days}`)).rules.find((rule: { id: string }) => rule.id === id);

/** Runs lines in a guarded shell, and waits until the last has its outcome stored. */
async function runLines(person: Client, projectId: string, lines: string[], more = {}): Promise<SessionHandle> {
  const session = await person.launch({ projectId, prompt: lines.join('\n'), ...more });
  const isDone = async () =>
    (await session.events('tool_call')).filter(({ outcome }) => outcome !== 'running').length === lines.length;
  await eventually('the lines to run', isDone, 120_000);
  return session;
}

async function upload(owner: Client, body: string) {
  const headers = { ...owner.headers, origin: owner.url };
  return (await fetch(`${owner.url}/api/history`, { method: 'POST', headers, body })).json();
}

test('a rule is suggested, monitors, is backtested, nudges once, goes quiet and is removed', async ({ app, open }) => {
  test.slow();
  const { owner } = app;
  const projectId = await app.addProject();
  const model = await startMockModel();
  await app.provideAgent('claude');
  for (const [name, value] of Object.entries(model.variables('claude'))) {
    await owner.put(`/api/account/variables/${name}`, { value });
  }
  const work = async (commands: string[]) => {
    const task = model.script(commands.map(bash));
    const session = await owner.launch({ projectId, agent: 'claude', prompt: task.prompt });
    await task.finished;
    await session.waitForState('idle');
    await owner.post(`${session.path}/stop`);
    return task.results;
  };
  const mistakes = (count: number) => repeat(count, (n) => `git status --brief dir${n}`);
  const fix = 'git status --short';

  try {
    await work(mistakes(5).flatMap((mistake) => [mistake, fix]));
    const page = await open(owner, '/rule-health?tab=suggestions');
    const suggestion = rowOf(page, 'Suggestions', 'git status --brief');
    await expect(suggestion).toContainText('5 of 5 attempts');
    await button(suggestion, 'Dismiss').click();
    await expect(suggestion).toHaveCount(0);
    await page.getByLabel('Show 1 dismissed').check();
    await button(suggestion, 'Add to draft').click();
    expect((await owner.get('/api/guardrails')).rules).toEqual([]);
    await openReview(page);
    await confirmSave(page);
    const [monitor] = (await owner.get('/api/guardrails')).rules;
    expect(monitor).toMatchObject({ action: 'monitor', message: expect.stringMatching(`^Try \`${fix}\``) });

    await page.getByRole('tab', { name: 'Rules' }).click();
    await page.getByLabel('Search rules').fill(monitor.id);
    const row = rowOf(page, 'Rules', monitor.id);
    await expect(row).toContainText('0 hits');
    expect((await work(mistakes(5))).join()).not.toContain('agent-guard (');
    await expect(row).toContainText('It fired on 5 calls in 30 days, and 100% of those calls failed');

    await button(row, 'Promote to nudge').click();
    const backtest = (await openReview(page)).getByRole('region', { name: 'Backtest' });
    const nudged = backtest.getByRole('group').filter({ hasText: 'Newly nudged' });
    await expect(nudged).toContainText('10 calls in 2 sessions');
    await expect(nudged.getByText('git status --brief dir4')).toBeVisible();
    await expect(backtest).toContainText('History cannot tell');
    await confirmSave(page);
    expect((await owner.get('/api/guardrails')).rules).toEqual([{ ...monitor, action: 'nudge' }]);

    const results = await work(mistakes(3));
    expect(results.map((result) => result.includes(`agent-guard (${monitor.id})`))).toEqual([true, false, false]);
    await button(row, monitor.id).click();
    await expect(page.getByRole('dialog')).toContainText(/In 1 of 1 nudged session.*About \d+ tokens/);
    await expect(page.getByRole('dialog').getByRole('application')).toBeVisible();
    await page.keyboard.press('Escape');

    // Forty days pass. A hit that was still uncounted would stay on today.
    await expect(row).toContainText('8 hits');
    inDatabase(app, (db) =>
      db.exec(`UPDATE RuleDay SET day = day - 40; UPDATE TrafficDay SET day = day - 40;
        UPDATE RuleRecord SET inForceSince = '${new Date(Date.now() - 40 * DAY_MS).toISOString()}'`),
    );
    await runLines(owner, projectId, [fix]);
    await expect(row).toContainText('too little traffic to tell');
    await runLines(
      owner,
      projectId,
      repeat(200, () => 'true'),
    );
    await expect(row).toContainText('No hits in 30 days, over 201 calls');
    expect((await healthOf(owner, 'disk-wipe')).advice.kind).toBe('keep');
    await button(row, 'Remove').click();
    await expect(row).toContainText('In the draft');
    expect((await owner.get('/api/guardrails')).rules).toHaveLength(1);
    await openReview(page);
    await confirmSave(page);
    await expect(row).toHaveCount(0);
    expect((await owner.get('/api/guardrails')).rules).toEqual([]);
    await expect.poll(() => owner.get('/api/suggestions')).toMatchObject({ state: 'done', items: [] });
    await page.getByRole('tab', { name: 'Library size' }).click();
    await expect(page.getByText('1 fewer')).toBeVisible();
  } finally {
    await model.close();
  }
});

test('advice starts afresh with a change, and a removed rule is suggested only by later failures', async ({
  app,
  open,
}) => {
  const { owner } = app;
  const suggested = async () => {
    const { items } = await eventually('the search', async () => {
      const view = await owner.get('/api/suggestions');
      return view.state === 'done' && view;
    });
    return items.map(({ rule }) => rule);
  };
  const logged = (hook_event_name: string, timestamp: number) =>
    repeat(6, (n) => {
      const call = { tool: 'Bash', command: 'deployctl up', tool_use_id: `${timestamp}-${n}`, timestamp };
      return `${JSON.stringify({ ...call, hook_event_name, error: 'deployctl: command not found' })}\n`;
    }).join('');
  const start = logged('PreToolUse', 1e12);
  const whole = start + logged('PostToolUseFailure', 1e12);
  expect(await upload(owner, start)).toMatchObject({ added: 6, completed: 0 });
  expect(await upload(owner, whole)).toMatchObject({ added: 0, completed: 6 });
  for (const copy of [start, whole]) expect(await upload(owner, copy)).toMatchObject({ added: 0, completed: 0 });

  const [found] = await suggested();
  const rule = { ...found, id: 'renamed', meta: { added: '2026-03-04' } };
  await save(owner, 'guardrails', { rules: [rule] });
  const session = await runLines(
    owner,
    await app.addProject(),
    repeat(5, () => 'deployctl up'),
  );
  expect((await healthOf(owner, rule.id)).advice.kind).toBe('promote');
  await save(owner, 'guardrails', { rules: [{ ...rule, unless: ['up'], examples: {} }] });
  // It still runs the rule as it was.
  await session.type('deployctl up\r');
  await expect
    .poll(() => healthOf(owner, rule.id))
    .toMatchObject({ hits: 6, advice: { kind: 'keep', tooLittle: true } });
  const page = await open(owner, '/rule-health');
  await button(page, rule.id).click();
  await expect(page.getByRole('dialog')).toContainText('2026-03-04');

  await save(owner, 'guardrails', { rules: [rule] });
  await save(owner, 'guardrails', { rules: [] });
  expect(await suggested()).toEqual([]);
  await upload(owner, logged('PostToolUseFailure', Date.now() + 1000));
  expect(await suggested()).toMatchObject([{ id: found.id }]);
});

test('Rule health stays live while someone else reads it too', async ({ app, open }) => {
  const { owner } = app;
  await save(owner, 'guardrails', { rules: [{ id: 'watched', action: 'monitor', any: ['^true watched'] }] });
  const session = await runLines(owner, await app.addProject(), ['true watched']);
  const row = rowOf(await open(owner, '/rule-health'), 'Rules', 'watched');
  await expect(row).toContainText('1 hit');
  for (const hits of [2, 3, 4]) {
    await session.type('true watched\r');
    // Each read counts what is new, so the console's timer finds nothing left to count.
    await expect.poll(() => healthOf(owner, 'watched'), { intervals: [10] }).toMatchObject({ hits, ran: hits });
    await session.waitForState('idle');
    await healthOf(owner, 'watched');
    await expect(row).toContainText(`${hits} hits`);
  }
});

test('a wrong block becomes an exception, a call becomes a rule, and a dry run enforces nothing', async ({
  app,
  open,
}) => {
  const { owner } = app;
  const projectId = await app.addProject();
  const member = await app.addPerson('Mia Member');
  // Outside the checkout, and neither exists.
  const [cache, other] = ['cache', 'other'].map((name) => `rm -rf /srv/agent-guard-test-${app.port}-${name}`) as [
    string,
    string,
  ];
  const blocked = await runLines(member, projectId, [cache]);

  const theirs = await open(member, `/sessions/${blocked.id}`);
  await theirs.getByRole('link', { name: 'Why?' }).click();
  await expect(theirs.locator('[data-event=guardrail_blocked]')).toContainText('outside the workspace');
  await theirs.goto('/inbox');
  await button(theirs, 'This was wrong').click();
  await theirs.getByLabel('Why it should have passed').fill('It is only a cache.');
  await button(theirs, 'Send').click();
  await expect(theirs.getByRole('article')).toContainText('Reported to the owners');
  expect(await member.inbox()).toMatchObject([{ kind: 'block' }]);
  expect((await healthOf(owner, 'recursive-delete')).advice.kind).toBe('review');

  const page = await open(owner, '/inbox');
  await expect(page.getByText('It is only a cache.')).toBeVisible();
  await button(page, 'Make an exception').click();
  await expect(page.getByRole('dialog')).toContainText('The call now passes');
  await button(page, 'Add to draft').click();
  const unsaved = page.getByRole('link', { name: 'Guardrails Unsaved' });
  await expect(unsaved).toBeVisible();
  await button(page, 'Review').click();
  await expect(await openReview(page)).toContainText(/Newly let through\s*1 call in 1 session/);
  await confirmSave(page);
  await expect(unsaved).toHaveCount(0);
  expect((await owner.get('/api/guardrails')).rules).toEqual([
    { id: 'recursive-delete', unless: [`^${cache.slice('rm -rf '.length)}$`], examples: { should_not_fire: [cache] } },
  ]);
  const after = await runLines(member, projectId, [cache, other]);
  expect(await after.events('tool_call')).toMatchObject([{ outcome: 'ok' }, { decision: 'block' }]);

  expect((await member.request('POST', '/api/sessions', { projectId, agent: 'shell', dryRun: true })).status).toBe(403);
  const dry = await runLines(owner, projectId, [other, 'git remote show'], { dryRun: true });
  expect(await dry.events('tool_call')).toMatchObject([{ decision: 'block', outcome: 'ok' }, { outcome: 'ok' }]);
  expect(await owner.get(`/api/inbox?sessionId=${dry.id}`)).toMatchObject({ items: [] });
  await page.goto('/sessions');
  await expect(page.getByRole('listitem').filter({ hasText: 'Dry run' })).toHaveCount(1);
  await page.goto(`/sessions/${dry.id}?tab=activity`);
  await expect(page.getByText('Dry run', { exact: true })).toBeVisible();
  await expect(button(page, /Would have blocked/)).toBeVisible();

  await button(page, /Bash.*git remote show/).click();
  await button(page, 'Make a rule from this').click();
  const form = page.getByRole('dialog');
  await form.getByLabel('Why it exists').fill('It needs the network.');
  await button(form, 'Run backtest').click();
  await expect(form).toContainText(/fires on\s*1 call in 1 session/);
  await button(form, 'Add to draft').click();
  await button(page, 'Review').click();
  await openReview(page);
  await confirmSave(page);
  expect((await owner.get('/api/guardrails')).rules[1]).toMatchObject({ id: 'git-remote-show', action: 'monitor' });
});

test('history is imported once, warns of a noisy nudge, and a backtest can be cancelled', async ({ app, open }) => {
  const { owner } = app;
  const call = (command: string, fails: boolean) => JSON.stringify({ tool: 'Bash', command, is_error: fails });
  const log = path.join(app.scratch, 'log.jsonl');
  const lines = [...repeat(300, (n) => call('rarely fails', n < 3)), ...repeat(10, (n) => call('mostly fails', n < 9))];
  writeFileSync(log, [...lines, '{"cut'].join('\n'));
  const transcripts = ['claude', 'codex'].map((name) => `${ROOT}/guard/analytics/history/fixtures/${name}.jsonl`);

  const page = await open(owner, '/rule-health');
  await button(page, 'Import history').click();
  await page.locator('input[type=file]').setInputFiles([log, ...transcripts, log, `${ROOT}/package.json`]);
  await expect(page.getByRole('list', { name: 'Imported files' }).getByRole('listitem')).toContainText([
    '310 calls added. 1 line could not be read, the first at line 311.',
    '6 calls added.',
    '6 calls added.',
    '0 calls added. 310 calls were there already.',
    'Each line must be one JSON object',
  ]);
  await button(page, 'Done').click();
  await expect(page.getByRole('list', { name: 'Suggestions' }).getByRole('heading')).toHaveText(['mostly fails']);

  await page.goto('/settings/guardrails');
  await button(page, 'Add rule').click();
  await page.getByLabel('Pattern 1', { exact: true }).fill('rarely');
  await page.getByRole('radio', { name: 'Nudge' }).click();
  await expect(page.getByRole('dialog')).toContainText('fires on 93% of all calls');

  const { id } = await owner.post('/api/backtests', { all: true });
  await owner.post(`/api/backtests/${id}/cancel`);
  expect(await owner.get(`/api/backtests/${id}`)).toEqual({ id, state: 'cancelled' });
  const children = () => readFileSync(`/proc/${app.consolePid}/task/${app.consolePid}/children`, 'utf8');
  await expect.poll(children).toBe('');
  await owner.request('DELETE', '/api/history');
  expect(await owner.get('/api/history')).toMatchObject({ calls: 0 });
});

test('the audit log is searched, verified and exported, and no planted secret is kept anywhere', async ({
  app,
  open,
}) => {
  const { owner } = app;
  const projectId = await app.addProject();
  const member = await app.addPerson('Mia Member');
  const [token, stored] = [`ghp_${'p1A2'.repeat(9)}`, 'planted-plain-value'];
  for (const person of [owner, member]) await person.put('/api/account/variables/SHIP_KEY', { value: stored });
  await save(owner, 'guardrails', { rules: [{ id: 'no_shipping', action: 'deny', any: ['^shipit'] }] });
  const secrets = `--key ${token} ${stored}`;
  const session = await runLines(member, projectId, [
    `shipit ${secrets}`,
    `rm -rf /srv/${token}/${stored}`,
    `false ${secrets}`,
  ]);
  const [blocked] = await session.events('guardrail_blocked');
  const hit = { sessionId: session.id, callId: blocked?.callId, ruleId: 'no_shipping' };
  await member.post('/api/mistakes/dispute', { ...hit, note: secrets });
  const failure = JSON.stringify({ tool: 'Bash', command: `deployctl up ${secrets}`, error: `Bad ${token} ${stored}` });
  expect(await upload(owner, repeat(6, () => failure).join('\n'))).toMatchObject({ added: 6 });
  const { items } = await eventually('suggestions', async () => {
    const view = await owner.get('/api/suggestions');
    return view.items.length > 0 && view;
  });
  const { exceptions } = await owner.post('/api/mistakes/exception', hit);
  await save(owner, 'guardrails', {
    rules: [items[0].rule, { id: 'no_shipping', any: ['^shipit'], unless: exceptions[0].unless }],
  });

  const page = await open(owner, '/audit');
  const entries = page.getByRole('list', { name: 'Audit entries' }).getByRole('listitem');
  await page.getByLabel('Action').selectOption('call.judged');
  await expect(entries).toHaveCount(3);
  await page.getByLabel('Search the log').fill('NO_shipping');
  await expect(entries).toContainText(['deny (no_shipping, inline-secret): shipit --key [redacted] [redacted]']);
  await expect(entries).toHaveCount(1);
  const found = async (query: string) => (await owner.get(`/api/audit?${query}`)).items.length;
  const { head, entries: count } = await owner.get('/api/audit/head');
  const queries = [
    'q=ship_t',
    'q=%25',
    `q=${head}`,
    `actorId=${member.id}&action=person.`,
    'to=2020-01-01',
    'from=2020-01-01',
  ];
  expect(await Promise.all(queries.map(found))).toEqual([0, 0, 1, 1, 0, count]);

  await page.goto('/audit');
  await button(page, 'Verify').click();
  await expect(page.getByText('The chain is intact')).toBeVisible();
  const exported = path.join(app.scratch, 'audit.jsonl');
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export').click()]);
  await download.saveAs(exported);
  expect((await app.cli('audit', 'verify', exported)).stdout).toContain(`intact, ${count} entries, head ${head}`);

  // An agent's home is its own, and holds what it typed.
  const kept = ['console', 'sessions'].flatMap((folder) =>
    readdirSync(path.join(app.data, folder), { recursive: true, encoding: 'utf8' })
      .map((name) => path.join(app.data, folder, name))
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile()),
  );
  expect(kept.map((file) => path.basename(file))).toEqual(
    expect.arrayContaining(['agent-guard.db-wal', 'journal.jsonl']),
  );
  const leaks = (text: string) => text.includes(token) || text.includes(stored);
  expect([...kept, exported].filter((file) => leaks(readFileSync(file, 'latin1')))).toEqual([]);
  expect(leaks(app.output)).toBe(false);

  inDatabase(app, (db) => db.exec('DELETE FROM AuditEntry WHERE id = 5'));
  await button(page, 'Verify').click();
  await expect(page.getByText('broken at entry 6: the entry before it is missing')).toBeVisible();
  inDatabase(app, (db) => db.exec(`UPDATE AuditEntry SET actorName = 'Someone else' WHERE id = 3`));
  await button(page, 'Verify').click();
  await expect(page.getByText('broken at entry 3: it was changed')).toBeVisible();
});

test.describe('with a retention of 7 days', () => {
  test.use({ consoleOptions: { env: { AGENT_GUARD_RETENTION_DAYS: '7' } } });

  test('old and deleted Activity leaves the audit chain and the statistics whole', async ({ app }) => {
    const { owner } = app;
    const projectId = await app.addProject();
    const rules = [
      { id: 'refused', action: 'deny', any: ['^true refused'] },
      { id: 'asked', action: 'ask', any: ['^true asked'] },
    ];
    await save(owner, 'guardrails', { rules });
    const old = await runLines(owner, projectId, ['true refused']);
    await owner.post('/api/inbox/acknowledge');
    for (const decision of ['approve', 'reject']) {
      await old.type('true asked\r');
      await owner.post(`/api/inbox/${(await old.waitForRequest()).id}/decision`, { decision });
      await old.waitForState('idle');
    }
    await owner.post(`${old.path}/stop`);
    await upload(owner, '{"command":"old"}');
    const tenDaysAgo = new Date(Date.now() - 10 * DAY_MS).toISOString();
    inDatabase(app, (db) =>
      db.exec(`UPDATE Event SET at = '${tenDaysAgo}'; UPDATE ImportedCall SET importedAt = '${tenDaysAgo}';
        UPDATE InboxItem SET closedAt = '${tenDaysAgo}' WHERE closedAt IS NOT NULL`),
    );
    await upload(owner, '{"command":"recent"}');
    const recent = await runLines(owner, projectId, ['true refused']);
    const deleted = await runLines(owner, projectId, ['true refused']);
    expect((await owner.request('DELETE', `${deleted.path}?force=true`)).status).toBe(200);
    const head = await owner.get('/api/audit/head');

    await app.killConsole();
    await expect.poll(() => owner.get('/api/history')).toEqual({ calls: 1, retentionDays: 7 });
    expect(await old.events()).toEqual([]);
    expect(await recent.events('tool_call')).toHaveLength(1);
    expect(await owner.inbox('done')).toEqual([]);
    expect(await owner.inbox()).toMatchObject([{ sessionId: deleted.id }, { sessionId: recent.id }]);
    expect(await healthOf(owner, 'refused')).toMatchObject({ hits: 3 });
    expect(await healthOf(owner, 'asked')).toMatchObject({ hits: 2, approved: 1, rejected: 1, ran: 1 });
    expect(await owner.get('/api/audit/verify')).toEqual({ intact: true, ...head });
  });
});
