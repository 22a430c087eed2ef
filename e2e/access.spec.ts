import { readdirSync } from 'node:fs';
import { request } from 'node:http';
import path from 'node:path';
import type { WebSocket } from 'ws';
import { api, SOCKET_ROUTES } from '@/server/console/api';
import { prepare } from './access/request';
import { CALLERS, type Caller, PAGES, ROUTES, SOCKETS } from './access/table';
import { buildWorld } from './access/world';
import { Client, SessionHandle } from './support/client';
import { ROOT, type TestConsole } from './support/console';
import { inDatabase } from './support/database';
import { expect, test } from './support/test';

const ELSEWHERE = 'http://elsewhere.example';

/** These follow the other tables, a moment later. */
const ROLLED_UP = ['RollUp', 'TrafficDay', 'RuleDay', 'RuleRecord', 'RemovedRule', 'NudgeGiven', 'LibrarySize'];

/** All that is stored, but for statistics and when tokens were last used. */
function stored(app: TestConsole) {
  return inDatabase(app, (db) => {
    const tables = db.prepare<[], string>(`SELECT name FROM sqlite_master WHERE type = 'table'`).pluck().all();
    const rowsOf = (table: string) =>
      db
        .prepare<[], any>(`SELECT * FROM "${table}"`)
        .all()
        .filter(({ name }) => table !== 'sqlite_sequence' || !ROLLED_UP.includes(name));
    return (
      tables
        // Keepers report their screens by a timer of their own.
        .filter((table) => !ROLLED_UP.includes(table) && table !== 'LastScreen')
        .map((table) => [table, rowsOf(table).map(({ lastUsedAt: _, lastSeq: __, ...row }) => row)])
    );
  });
}

/** Sends exactly these headers, which `fetch` will not do for Host. */
function statusWith(
  app: TestConsole,
  { method, path, body }: { method: string; path: string; body?: unknown },
  headers: Record<string, string>,
) {
  const text = typeof body === 'string' ? body : (JSON.stringify(body) ?? '');
  return new Promise<number | undefined>((resolve, reject) => {
    const sent = { ...headers, 'content-length': Buffer.byteLength(text) };
    request({ host: '127.0.0.1', port: app.port, method, path, headers: sent, agent: false }, (reply) =>
      resolve(reply.resume().statusCode),
    )
      .on('error', reject)
      .end(text);
  });
}

function handshake(socket: WebSocket) {
  return new Promise<number | undefined>((resolve, reject) => {
    socket.on('open', () => resolve(101)).on('error', reject);
    socket.on('unexpected-response', (_, reply) => resolve(reply.statusCode));
  }).finally(() => socket.terminate());
}

const refusalsFor = (caller: Caller) => (caller === 'anonymous' ? [401] : [403, 404]);

test('the table has a row for every route, socket and page, and no other', () => {
  const routes = api.routes.filter(({ method }) => method !== 'ALL').map(({ method, path }) => `${method} ${path}`);
  const pages = readdirSync(path.join(ROOT, 'app'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /(^|\/)(page|route)\.tsx?$/.test(file))
    .map((file) => path.dirname(`/${file}`.replace(/\/\(\w+\)/g, '')));
  expect.soft(new Set(Object.keys(ROUTES))).toEqual(new Set(routes));
  expect.soft(new Set(Object.keys(SOCKETS))).toEqual(new Set(SOCKET_ROUTES.map(({ path }) => path)));
  expect.soft(new Set(Object.keys(PAGES))).toEqual(new Set(pages));
});

test('every route refuses the wrong caller, site, host and input, and changes nothing', async ({ app }) => {
  const world = await buildWorld(app);
  const requests = [];
  for (const [route, row] of Object.entries(ROUTES))
    requests.push({ route, row, ...(await prepare(world, route, row)) });
  await world.settle();
  const before = stored(app);

  for (const { route, row, ...sent } of requests) {
    const { method, path, body } = sent;
    for (const caller of CALLERS.filter((each) => !row.who.includes(each))) {
      const { status } = await world.callers[caller].request(method, path, body);
      expect.soft(refusalsFor(caller), `${route} as ${caller}`).toContain(status);
    }

    const allowed = world.callers[row.who[0]!];
    const headers = { ...allowed.headers, origin: app.url };
    for (const origin of [ELSEWHERE, `http://localhost:${app.port + 1}`, 'null']) {
      expect
        .soft(
          await statusWith(app, sent, { ...headers, host: `localhost:${app.port}`, origin }),
          `${route} from ${origin}`,
        )
        .toBe(403);
    }
    expect
      .soft(
        await statusWith(app, sent, { ...headers, host: 'elsewhere.example', origin: ELSEWHERE }),
        `${route} on another host`,
      )
      .toBe(403);
    if (method !== 'GET' && allowed.headers.cookie) {
      expect.soft(await statusWith(app, sent, allowed.headers), `${route} with no Origin`).toBe(403);
    }

    const namesField = (field: string) => ({
      status: 400,
      body: { error: { code: 'invalid', message: expect.stringContaining(field) } },
    });
    for (const field of Object.keys(body ?? {})) {
      expect
        .soft(await allowed.request(method, path, { ...body, [field]: [[]] }), `${route} with a bad ${field}`)
        .toMatchObject(namesField(field));
    }
    for (const field of new URLSearchParams(row.query).keys()) {
      const bad = path.replace(new RegExp(`${field}=[^&]*`), `${field}=${'x'.repeat(2000)}`);
      expect
        .soft(await allowed.request(method, bad, body), `${route} with a bad ${field}`)
        .toMatchObject(namesField(field));
    }
    for (const text of body ? ['{"cut short', 'null'] : []) {
      expect
        .soft(
          await statusWith(app, { ...sent, body: text }, { ...headers, host: `localhost:${app.port}` }),
          `${route} with ${text}`,
        )
        .toBe(400);
    }
  }
  expect(stored(app)).toEqual(before);
});

test('every route serves each caller that its row names', async ({ app }) => {
  test.slow();
  const world = await buildWorld(app);
  for (const [route, row] of Object.entries(ROUTES)) {
    for (const caller of row.who) {
      const { method, path, body } = await prepare(world, route, row);
      // A copy, so that a route which sets cookies does not change who the caller is.
      const client = new Client(app.url, { ...world.callers[caller].headers });
      const reply = await client.request(method, path, body);
      expect.soft(reply.status, `${route} as ${caller}: ${JSON.stringify(reply.body.error)}`).toBe(row.status ?? 200);
      await row.after?.(world, caller);
    }
  }
});

test('sockets, pages and lists show each caller only what is theirs', async ({ app }) => {
  const { callers, ids, session, ask } = await buildWorld(app);
  for (const [pattern, who] of Object.entries(SOCKETS)) {
    const path = pattern.replace(':id', session.id);
    for (const caller of CALLERS) {
      const expected = who.includes(caller) ? [101] : refusalsFor(caller);
      expect.soft(expected, `${pattern} as ${caller}`).toContain(await handshake(callers[caller].socket(path)));
    }
    for (const headers of [{ origin: ELSEWHERE }, { origin: '' }, { host: 'elsewhere.example', origin: ELSEWHERE }]) {
      expect
        .soft(await handshake(app.owner.socket(path, headers)), `${pattern} with ${JSON.stringify(headers)}`)
        .toBe(403);
    }
  }

  for (const [pattern, who] of Object.entries(PAGES)) {
    const path = pattern.replace('[id]', pattern.startsWith('/sessions') ? session.id : ids.projects!);
    for (const caller of CALLERS) {
      const { status, headers } = await callers[caller].request('GET', path);
      const sentToSignIn = headers.get('location')?.startsWith('/sign-in') ?? false;
      expect
        .soft({ sentToSignIn, found: status < 400 }, `${pattern} as ${caller}`)
        .toEqual({ sentToSignIn: !who.includes(caller), found: true });
    }
    expect
      .soft(await statusWith(app, { method: 'GET', path }, { ...app.owner.headers, host: 'elsewhere.example' }))
      .toBe(403);
  }

  await test.step("another member's lists leave the session out", async () => {
    for (const list of ['/api/sessions', '/api/inbox']) {
      expect(JSON.stringify(await callers.member.get(list))).toContain(session.id);
      expect(JSON.stringify(await callers['another member'].get(list))).not.toContain(session.id);
    }
  });

  await test.step('a token cannot type into a terminal or launch with fewer rules', async () => {
    for (const token of [callers["member's token"], callers["owner's token"]]) {
      await expect(new SessionHandle(token, session.id).type('echo from-a-token\r')).rejects.toThrow('403');
      const launch = { projectId: ids.projects, agent: 'shell', dryRun: true };
      expect((await token.request('POST', '/api/sessions', launch)).status).toBe(403);
    }
    await session.type('echo typed-$((1+1))\r');
    expect(await session.waitForScreen('typed-2')).not.toContain('from-a-token');
  });

  await test.step('a request is decided only by someone who may decide every rule that matched', async () => {
    const decide = async (caller: Caller, id: string) =>
      (await callers[caller].request('POST', `/api/inbox/${id}/decision`, { decision: 'reject' })).status;
    const mixed = await ask('echo ask-members ask-owners');
    for (const caller of CALLERS.filter((each) => each !== 'owner'))
      expect(refusalsFor(caller)).toContain(await decide(caller, mixed));
    expect(await decide('owner', mixed)).toBe(200);
    expect(await decide('another member', await ask('echo ask-members'))).toBe(200);
  });
});

test.describe('before there is an owner', () => {
  test.use({ consoleOptions: { owner: false } });

  test('the set-up link works once, even in a race, and bad input does not spend it', async ({ app }) => {
    const setUp = (name: string, changes = {}) =>
      new Client(app.url).request('POST', '/api/setup', {
        token: app.setupToken,
        name,
        email: `${name}@example.com`,
        password: 'a long password',
        ...changes,
      });
    expect((await setUp('a', { token: 'a guess' })).status).toBe(403);
    expect((await setUp('a', { email: 'nonsense' })).body.error.message).toContain('email');
    const replies = await Promise.all(['a', 'b', 'c'].map((name) => setUp(name)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 403, 403]);
    expect((await setUp('d')).status).toBe(403);

    await app.stop();
    app.output = '';
    await app.serve();
    expect(app.output).not.toContain('/setup');
  });
});
