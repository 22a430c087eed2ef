import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import path from 'node:path';
import type { Page } from '@playwright/test';
import type { WebSocket } from 'ws';
import { Client, eventually, SessionHandle } from './support/client';
import type { TestConsole } from './support/console';
import { inDatabase } from './support/database';
import { expect, test } from './support/test';
import { callHook } from './support/traffic';

const NEW_PASSWORD = 'another long password';

const stranger = (app: TestConsole) => new Client(app.url);
const statusOfMe = async (client: Client) => (await client.request('GET', '/api/me')).status;
const signIn = (client: Client, { email, password }: { email: string; password: string }, headers = {}) =>
  client.request('POST', '/api/sign-in', { email, password }, headers);
const secretShown = (page: Page) => page.getByRole('dialog').locator('pre').first().innerText();

const audited = (app: TestConsole) =>
  inDatabase(app, (db) =>
    db
      .prepare(`SELECT actorName || ': ' || summary FROM AuditEntry WHERE action LIKE 'person.%' ORDER BY id`)
      .pluck()
      .all(),
  );

/** Resolves once the socket is open, to a function that says whether it has closed. */
async function watch(socket: WebSocket) {
  await once(socket, 'open');
  return () => socket.readyState === socket.CLOSED;
}

async function manage(page: Page, name: string, item: string) {
  await page.getByRole('button', { name: `Manage ${name}` }).click();
  await page.getByRole('menuitem', { name: item }).click();
}

test('an invite works once, even in a race, and bad input does not spend it', async ({ app, open }) => {
  const page = await open(app.owner, '/settings/people');
  await page.getByRole('button', { name: 'Invite' }).click();
  const fix = new RegExp(`HOST=0\\.0\\.0\\.0 AGENT_GUARD_URL=http://\\S+:${app.port}`);
  await expect(page.getByRole('dialog')).toContainText('Only this machine can connect');
  await expect(page.getByRole('dialog')).toContainText(fix);
  expect(app.output).toMatch(fix);
  await page.getByLabel('Who is it for?').fill('Max');
  await page.getByRole('button', { name: 'Create link' }).click();
  await expect(page.getByRole('dialog')).toContainText('/invite?token=');
  const link = await secretShown(page);
  await page.getByRole('button', { name: 'Done' }).click();
  await expect(page.getByRole('region', { name: 'Open invites' })).toContainText('Max');

  const guest = await open(stranger(app), link);
  await expect(guest.getByText('Olivia Owner invited you as a member.')).toBeVisible();
  await guest.getByLabel('Name').fill('Max <b>Member</b>');
  await guest.getByLabel('Email').fill(app.owner.email);
  await guest.getByLabel('Password').fill('short');
  await guest.keyboard.press('Enter');
  await expect(guest.getByLabel('Password')).toHaveAccessibleDescription(/At least 8 characters At least/);
  await guest.getByLabel('Password').fill(NEW_PASSWORD);
  await guest.keyboard.press('Enter');
  await expect(guest.getByLabel('Email')).toHaveAccessibleDescription('Someone already uses this address');
  await guest.getByLabel('Email').fill('Max@Example.com');
  await guest.keyboard.press('Enter');
  await guest.waitForURL('**/sessions');
  await expect(page.getByRole('list', { name: 'People' })).toContainText('Max <b>Member</b>');
  await expect(page.getByRole('region', { name: 'Open invites' })).toBeHidden();
  await guest.goto(link);
  await expect(guest.getByRole('heading', { name: 'This link does not work' })).toBeVisible();

  const accept = async (token: string, name: string) =>
    (
      await stranger(app).request('POST', '/api/invites/accept', {
        token,
        name,
        email: `${name}@example.com`,
        password: NEW_PASSWORD,
      })
    ).status;
  const invite = () => app.owner.post('/api/invites', { role: 'member' });
  const [raced, revoked, expired] = [await invite(), await invite(), await invite()];
  expect((await Promise.all(['a', 'b', 'c'].map((name) => accept(raced.token, name)))).sort()).toEqual([200, 403, 403]);
  await app.owner.request('DELETE', `/api/invites/${revoked.id}`);
  inDatabase(app, (db) =>
    db.prepare(`UPDATE Invite SET expiresAt = '2020-01-01T00:00:00.000+00:00' WHERE id = ?`).run(expired.id),
  );
  expect([await accept(revoked.token, 'd'), await accept(expired.token, 'e')]).toEqual([403, 403]);
  expect((await app.owner.get('/api/people')).items).toHaveLength(3);
  expect(audited(app)).toEqual(
    expect.arrayContaining([
      'Olivia Owner: Invited Max as member',
      'Max <b>Member</b>: Joined as member, invited by Olivia Owner',
      'Olivia Owner: Revoked the invite for a new member',
    ]),
  );
});

test('demotion takes effect at once, and there is always an owner', async ({ app, open }) => {
  const { owner } = app;
  expect((await owner.request('DELETE', `/api/people/${owner.id}`)).status).toBe(409);
  expect((await owner.request('PUT', `/api/people/${owner.id}/role`, { role: 'member' })).status).toBe(409);

  const otto = await app.addPerson('Otto Other', 'owner');
  const session = await owner.launch({ projectId: await app.addProject() });
  const closed = await watch(otto.socket(`${session.path}/terminal`));
  const invite = await otto.post('/api/invites', { role: 'owner' });
  const reset = await otto.post(`/api/people/${owner.id}/reset-link`);
  const ottoPage = await open(otto, '/settings/people');
  await expect(ottoPage.getByRole('link', { name: 'Audit' })).toBeVisible();

  const page = await open(owner, '/settings/people');
  await manage(page, 'Otto Other', 'Make a member');
  await page.getByRole('button', { name: 'Make a member' }).click();
  await expect.poll(closed).toBe(true);
  await expect(page.getByRole('button', { name: 'Manage Otto Other' })).toBeFocused();
  await expect(ottoPage.getByRole('link', { name: 'Audit' })).toBeHidden();
  await expect(ottoPage.getByRole('button', { name: 'Invite' })).toBeHidden();
  expect((await otto.request('GET', session.path)).status).toBe(404);
  expect((await otto.request('POST', '/api/invites/check', invite)).status).toBe(403);
  expect((await otto.request('POST', '/api/reset-password/check', reset)).status).toBe(403);
  expect(audited(app)).toContain('Olivia Owner: Made Otto Other a member');

  await test.step('sockets that were still opening do not keep the old role', async () => {
    await owner.put(`/api/people/${otto.id}/role`, { role: 'owner' });
    const sockets: WebSocket[] = [];
    const opening = setInterval(
      () => sockets.length < 200 && sockets.push(otto.socket(`${session.path}/terminal`).on('error', () => {})),
      2,
    );
    await owner.put(`/api/people/${otto.id}/role`, { role: 'member' }).finally(() => clearInterval(opening));
    await expect.poll(() => sockets.filter((socket) => socket.readyState !== socket.CLOSED).length).toBe(0);
  });

  await owner.put(`/api/people/${otto.id}/role`, { role: 'owner' });
  await Promise.all([
    owner.request('PUT', `/api/people/${otto.id}/role`, { role: 'member' }),
    otto.request('PUT', `/api/people/${owner.id}/role`, { role: 'member' }),
  ]);
  expect((await owner.get('/api/people')).items.map(({ role }: any) => role).sort()).toEqual(['member', 'owner']);
});

test("what an owner's power started stays ended, though they are promoted again", async ({ app }) => {
  const { owner } = app;
  const otto = await app.addPerson('Otto Other', 'owner');
  const { revision } = await owner.get('/api/guardrails');
  const rule = {
    id: 'no-teapots',
    action: 'deny',
    any: ['teapot'],
    message: 'Use a kettle.',
    meta: { why: 'A test.' },
  };
  await owner.put('/api/guardrails', { revision, extends: [], rules: [rule] });
  const projectId = await app.addProject();
  const dryRun = await otto.launch({ projectId, dryRun: true });
  const othersDryRun = await owner.launch({ projectId, dryRun: true });
  const guarded = await otto.launch({ projectId });
  await guarded.waitForState('idle');
  const isDenied = async () => (await callHook(app, guarded.id, 'echo teapot')).stdout.includes('deny');
  expect(await isDenied()).toBe(true);
  const denial: any = await eventually('the denial', async () => (await otto.inbox())[0]);
  await otto.post(`/api/inbox/${denial.id}/allow`, { fingerprint: denial.fingerprint });
  await expect.poll(isDenied).toBe(false);
  const reset = await otto.post(`/api/people/${owner.id}/reset-link`);
  const invite = await otto.post('/api/invites', { role: 'owner' });
  const backtest = await otto.post('/api/backtests');
  const upload = request(`${app.url}/api/history`, { method: 'POST', headers: { ...otto.headers, origin: app.url } });
  const line = (n) => `${JSON.stringify({ tool: 'Bash', command: `echo ${n}`, error: 'failed' })}\n`;
  for (let n = 0; n < 2000; n++) upload.write(line(n));
  await eventually('the import', async () => (await owner.get('/api/history')).calls > 0);
  const uploaded = once(upload, 'response');

  await owner.put(`/api/people/${otto.id}/role`, { role: 'member' });
  expect(await dryRun.view()).toMatchObject({
    state: 'stopped',
    doingNow: { text: expect.stringContaining('only an owner') },
  });
  expect((await otto.request('POST', `${dryRun.path}/resume`, {})).status).toBe(403);
  await owner.put(`/api/people/${otto.id}/role`, { role: 'owner' });

  for (const session of [guarded, othersDryRun]) expect((await session.view()).endedAt).toBeNull();
  expect(await isDenied()).toBe(true);
  expect((await otto.request('POST', '/api/reset-password/check', reset)).status).toBe(403);
  expect((await otto.request('POST', '/api/invites/check', invite)).status).toBe(403);
  expect((await otto.request('GET', `/api/backtests/${backtest.id}`)).status).toBe(404);
  upload.end(line(2000));
  expect((await uploaded)[0].statusCode).toBe(403);
  await otto.post('/api/reset-password/check', await otto.post(`/api/people/${owner.id}/reset-link`));

  await test.step('the next start finishes a demotion that a crash cut short', async () => {
    await otto.post(`${dryRun.path}/resume`);
    await app.stop();
    inDatabase(app, (db) => db.prepare(`UPDATE Person SET role = 'member' WHERE id = ?`).run(otto.id));
    await app.serve();
    await dryRun.waitForState('stopped');
  });
});

test('removal signs out, stops sessions and locks the account, and keeps files and history', async ({ app, open }) => {
  const projectId = await app.addProject();
  const max = await app.addPerson('Max Member');
  const script = new Client(app.url, {
    authorization: `Bearer ${(await max.post('/api/tokens', { name: 'CI' })).token}`,
  });
  for (const value of ['an old value', 'a stored value']) await max.put('/api/account/variables/MY_KEY', { value });
  const session = await max.launch({ projectId, prompt: 'echo kept > ~/notes.txt && echo wrote-$((1+1))' });
  await session.waitForScreen('wrote-2');
  const account = (await session.view()).account as string;
  const closed = await watch(script.socket('/api/live'));
  const maxPage = await open(max, '/settings/account');
  await expect(maxPage.getByLabel('Email')).toHaveValue(max.email);

  const page = await open(app.owner, '/settings/people');
  await manage(page, 'Max Member', 'Remove');
  await page.getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByText('Max Member was removed')).toBeVisible();
  await expect(page.getByRole('list', { name: 'People' })).not.toContainText('Max');
  await maxPage.waitForURL('**/sign-in?*');
  await expect.poll(closed).toBe(true);
  expect([await statusOfMe(max), await statusOfMe(script), (await signIn(stranger(app), max)).status]).toEqual([
    401, 401, 401,
  ]);

  const ended = await app.owner.get(session.path);
  expect(ended.state).toBe('stopped');
  expect(JSON.stringify(ended)).toContain('Max Member');
  expect((await app.owner.request('POST', `${session.path}/resume`, {})).status).toBe(403);
  expect(expiryOf(account)).toBe('1');
  expect(
    inDatabase(app, (db) => db.prepare('SELECT name FROM StoredValue UNION SELECT name FROM RetiredSecret').all()),
  ).toEqual([]);
  expect(readFileSync(path.join(await app.homeOf(new SessionHandle(app.owner, session.id)), 'notes.txt'), 'utf8')).toBe(
    'kept\n',
  );
  expect(audited(app)).toContain('Olivia Owner: Removed Max Member');

  await test.step('the same address can join again, with another account', async () => {
    const again = await (await app.addPerson('Max Member')).launch({ projectId });
    const newAccount = (await again.view()).account as string;
    expect(newAccount).not.toBe(account);

    // As if the console had died just after it stored a removal.
    await app.stop();
    inDatabase(app, (db) => db.prepare('UPDATE Person SET removedAt = createdAt WHERE id = ?').run(again.client.id));
    await app.serve();
    await expect.poll(() => expiryOf(newAccount)).toBe('1');
    expect((await app.owner.get(again.path)).state).toBe('stopped');
  });
});

/** The day on which a Linux account expires. A locked one expired on day 1. */
function expiryOf(account: string) {
  return execFileSync('getent', ['shadow', account]).toString().split(':')[7];
}

test('a reset link works once and signs out everywhere else', async ({ app, open }) => {
  const max = await app.addPerson('Max Member');
  const closed = await watch(max.socket('/api/live'));
  const reset = async (token: string, password = NEW_PASSWORD) =>
    (await stranger(app).request('POST', '/api/reset-password', { token, password })).status;
  const older = await app.owner.post(`/api/people/${max.id}/reset-link`);

  const page = await open(app.owner, '/settings/people');
  await manage(page, 'Max Member', 'Make a password reset link');
  const link = await secretShown(page);
  expect(await reset(older.token)).toBe(403);
  expect(await reset(new URL(link).searchParams.get('token')!, 'short')).toBe(400);
  expect(await statusOfMe(max)).toBe(200);

  const guest = await open(stranger(app), link);
  await expect(guest.getByLabel('Email')).toHaveValue(max.email);
  await guest.getByLabel('New password').fill(NEW_PASSWORD);
  await guest.keyboard.press('Enter');
  await guest.waitForURL('**/sessions');
  await expect.poll(closed).toBe(true);
  expect([await statusOfMe(max), (await signIn(stranger(app), max)).status]).toEqual([401, 401]);
  expect((await signIn(stranger(app), { ...max, password: NEW_PASSWORD })).status).toBe(200);
  expect(audited(app)).toContain('Max Member: Reset their password with a link from Olivia Owner');

  const { token } = await app.owner.post(`/api/people/${max.id}/reset-link`);
  expect((await Promise.all([reset(token), reset(token), reset(token)])).sort()).toEqual([200, 403, 403]);
});

test('a reset also ends tokens, links and requests that a thief could have made', async ({ app }) => {
  const otto = await app.addPerson('Otto Other', 'owner');
  const { token } = await otto.post('/api/tokens', { name: 'Stolen' });
  const script = new Client(app.url, { authorization: `Bearer ${token}` });
  const closed = await watch(script.socket('/api/live'));
  const invite = await otto.post('/api/invites', { role: 'owner' });
  const reset = await otto.post(`/api/people/${app.owner.id}/reset-link`);
  const headers = { ...otto.headers, origin: app.url, expect: '100-continue' };
  const unfinished = request(`${app.url}/api/projects`, { method: 'POST', headers });
  await once(unfinished, 'continue');

  const link = await app.owner.post(`/api/people/${otto.id}/reset-link`);
  await stranger(app).post('/api/reset-password', { token: link.token, password: NEW_PASSWORD });
  await expect.poll(closed).toBe(true);
  expect(await statusOfMe(script)).toBe(401);
  expect((await stranger(app).request('POST', '/api/invites/check', invite)).status).toBe(403);
  expect((await stranger(app).request('POST', '/api/reset-password/check', reset)).status).toBe(403);
  const [reply] = await once(unfinished.end('{"name": "Late"}'), 'response');
  expect(reply.statusCode).toBe(401);
});

test('sockets end with the sign-in that opened them, and a change of password spares tokens', async ({ app }) => {
  const { owner } = app;
  const script = new Client(app.url, {
    authorization: `Bearer ${(await owner.post('/api/tokens', { name: 'CI' })).token}`,
  });
  const lasting = stranger(app);
  await signIn(lasting, owner);
  const { path: session } = await owner.launch({ projectId: await app.addProject() });
  const soon = new Date(Date.now() + 8000).toISOString().replace('Z', '+00:00');
  inDatabase(app, (db) => db.prepare('UPDATE SignIn SET expiresAt = ? WHERE rowid = 1').run(soon));
  const sockets = [owner.socket('/api/live'), owner.socket(`${session}/terminal`), lasting.socket('/api/live')];
  const closed = await Promise.all(sockets.map(watch));
  await expect.poll(() => closed.map((isClosed) => isClosed())).toEqual([true, true, false]);

  await lasting.put('/api/me/password', { current: owner.password, password: NEW_PASSWORD });
  expect(await statusOfMe(script)).toBe(200);
});

test('wrong passwords are limited, yet cannot keep the owner out', async ({ app }) => {
  const { owner } = app;
  const guesses = Array.from({ length: 14 }, (_, index) => {
    const address = `192.0.2.${index}`;
    return signIn(
      stranger(app),
      { ...owner, password: 'a guess' },
      { 'x-forwarded-for': address, 'x-real-ip': address },
    );
  });
  expect((await Promise.all(guesses)).map(({ status }) => status).sort()).toEqual([
    ...Array(10).fill(401),
    ...Array(4).fill(429),
  ]);
  expect((await signIn(stranger(app), owner)).body.error.message).toMatch(/Try again in \d+ min/);
  expect((await signIn(owner, owner)).status, 'a browser that has signed in before').toBe(200);

  const recover = async (...args: string[]) => (await app.cli('recover', ...args)).stdout.match(/token=(\S+)/)![1];
  const rescued = stranger(app);
  const token = await recover();
  await rescued.post('/api/reset-password', { token, password: NEW_PASSWORD });
  expect((await rescued.get('/api/me')).role).toBe('owner');
  expect((await rescued.request('POST', '/api/reset-password', { token, password: NEW_PASSWORD })).status).toBe(403);
  expect(audited(app)).toContain('Olivia Owner: Reset their password with a link from the command line');

  await test.step('recover asks which owner, and also works while the console is stopped', async () => {
    Object.assign(owner.headers, rescued.headers);
    const otto = await app.addPerson('Otto Other', 'owner');
    await app.stop();
    await expect(recover()).rejects.toThrow(`agent-guard recover ${otto.email}`);
    await expect(recover('nobody@example.com')).rejects.toThrow('No owner has the address');
    const token = await recover(otto.email);
    const folder = path.join(app.data, 'console');
    expect(readdirSync(folder).filter((file) => statSync(path.join(folder, file)).uid === 0)).toEqual([]);
    await app.serve();
    expect(await stranger(app).post('/api/reset-password/check', { token })).toEqual({ email: otto.email });
  });
});

test('a person changes their profile and password, uses a token, and signs out', async ({ app, open }) => {
  const elsewhere = stranger(app);
  await signIn(elsewhere, app.owner);
  const page = await open(stranger(app), '/settings/account');
  await page.getByLabel('Email').fill(app.owner.email);
  await page.getByLabel('Password').fill(app.owner.password);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.waitForURL(`${app.url}/settings/account`);

  await page.getByRole('region', { name: 'Profile' }).getByLabel('Name').fill('Liv Owner');
  await page.getByRole('button', { name: 'Save profile' }).click();
  await expect(page.getByRole('navigation')).toContainText('Liv Owner');

  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'Change password' }).click();
  await dialog.getByLabel('Current password').fill('not this');
  await dialog.getByLabel('New password').fill(NEW_PASSWORD);
  await page.keyboard.press('Enter');
  await expect(dialog.getByText('This is not your current password')).toBeVisible();
  await dialog.getByLabel('Current password').fill(app.owner.password);
  await page.keyboard.press('Enter');
  await expect(page.getByText('Password changed')).toBeVisible();
  expect(await statusOfMe(elsewhere)).toBe(401);

  await page.getByRole('button', { name: 'New token' }).click();
  await dialog.getByLabel('Name').fill('Nightly CI');
  await page.keyboard.press('Enter');
  const token = await secretShown(page);
  await page.getByRole('button', { name: 'Done' }).click();
  const script = new Client(app.url, { authorization: `Bearer ${token}` });
  expect(await script.get('/api/me')).toMatchObject({ name: 'Liv Owner', via: 'token' });
  const closed = await watch(script.socket('/api/live'));
  const stored = inDatabase(app, (db) => db.serialize());
  expect([token, NEW_PASSWORD].filter((secret) => stored.includes(secret) || app.output.includes(secret))).toEqual([]);
  await page.reload();
  await expect(page.getByRole('region', { name: 'API tokens' })).toContainText('last used');
  await page.getByRole('button', { name: 'Revoke Nightly CI' }).click();
  await dialog.getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByText('No tokens')).toBeVisible();
  await expect.poll(closed).toBe(true);
  expect(await statusOfMe(script)).toBe(401);

  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
  expect(await statusOfMe(new Client(app.url, { cookie }))).toBe(200);
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.waitForURL('**/sign-in*');
  expect(await statusOfMe(new Client(app.url, { cookie }))).toBe(401);
  expect(audited(app).slice(1)).toEqual([
    'Olivia Owner: Changed their name from Olivia Owner to Liv Owner',
    'Liv Owner: Changed their password',
    'Liv Owner: Created the API token Nightly CI',
    'Liv Owner: Revoked the API token Nightly CI',
  ]);
});

test("a CLI's sign-in state follows keys and logins, and its terminal opens once", async ({ app }) => {
  const { owner } = app;
  const signedIn = async () =>
    (await owner.get('/api/account/agents')).items.flatMap(({ id, signedIn }: any) => (signedIn ? id : []));
  expect(await signedIn()).toEqual([]);
  await owner.put('/api/account/variables/GEMINI_API_KEY', { value: 'a dummy key' });
  expect(await signedIn()).toEqual(['gemini']);
  const prompt = 'mkdir -p ~/.codex && echo \'{"tokens":1}\' > ~/.codex/auth.json; echo "made $?"';
  await owner.put('/api/guardrails', { revision: 0, rules: [] });
  const session = await owner.launch({ projectId: await app.addProject(), prompt });
  await session.waitForScreen('made 0');
  await expect.poll(signedIn, { timeout: 15_000 }).toEqual(['codex', 'gemini']);
  await owner.post(`${session.path}/stop`);
  const shell = new SessionHandle(owner, (await owner.post('/api/account/shell')).id);
  await shell.type('rm ~/.codex/auth.json; exit\r');
  await shell.waitForState('stopped');
  expect(await signedIn()).toEqual(['gemini']);

  await app.provideAgent('claude');
  const terminals = await Promise.all(
    [1, 2, 3].map(() => owner.post('/api/account/agents/terminal', { agent: 'claude' })),
  );
  expect(new Set(terminals.map(({ id }) => id)).size).toBe(1);
});
