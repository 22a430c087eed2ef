import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { ModelUsage } from '../../protocol/models';
import { Dialer } from '../dialer';
import { Forwarder } from '../forwarder';
import { ProxySettings } from '../proxy';
import { newStandIn } from '../stand-ins';
import { ModelGateway, type ModelGatewayParts, modelServer } from './model-gateway';
import { ModelRefusal } from './refusal';

const KEY = 'real/key-0123456789-abcdefghij';
const standIns = { ANTHROPIC_API_KEY: newStandIn(), OPENAI_API_KEY: newStandIn(), GEMINI_API_KEY: newStandIn() };
const MESSAGE = { model: 'm', usage: { input_tokens: 10, output_tokens: 5 } };
const event = (data: object) => `data: ${JSON.stringify(data)}\n\n`;
const START = event({ type: 'message_start', message: MESSAGE });

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function start(
  answer: (response: ServerResponse, request: IncomingMessage) => unknown = (response) => response.end('{}'),
  { admit, certificates }: { admit?: ModelGatewayParts['admit']; certificates?: string } = {},
) {
  const seen: (Pick<IncomingMessage, 'url' | 'headers' | 'socket'> & { body: string })[] = [];
  const provider = await listen(
    createServer(async (request, response) => {
      seen.push({ url: request.url, headers: request.headers, socket: request.socket, body: await text(request) });
      await answer(response, request);
    }),
  );
  const usage: ModelUsage[] = [];
  const dialer = new Dialer(new ProxySettings({}));
  const forwarder = new Forwarder((to) => dialer.dial(to), certificates);
  const gateway = new ModelGateway({
    standIns,
    admit,
    forwarderFor: () => forwarder,
    onUsage: (each) => usage.push(each),
  });
  const route = (variable: string) => ({
    keyOwner: 'team' as const,
    baseUrl: `http://${provider}/base`,
    keys: { [variable]: KEY },
  });
  gateway.routes = {
    anthropic: route('ANTHROPIC_API_KEY'),
    openai: route('OPENAI_API_KEY'),
    google: route('GEMINI_API_KEY'),
  };
  const server = modelServer();
  gateway.serve(server);
  const origin = `http://${await listen(server)}`;
  const post = (path: string, headers: Record<string, string>, body: object = {}, init: RequestInit = {}) =>
    fetch(origin + path, { method: 'POST', headers, body: JSON.stringify(body), redirect: 'manual', ...init });
  const ask = (init?: RequestInit) =>
    post(
      '/anthropic/v1/messages?beta=true',
      { 'x-api-key': standIns.ANTHROPIC_API_KEY, 'anthropic-beta': 'b' },
      { model: 'asked' },
      init,
    );
  return { gateway, origin, provider, seen, usage, post, ask };
}

test('the key takes the place of the stand-in, on one connection, and nothing else changes', async () => {
  const { seen, post, ask, provider } = await start();
  await (await ask()).text();
  const bearer = { authorization: `Bearer ${standIns.OPENAI_API_KEY}`, 'x-note': standIns.OPENAI_API_KEY };
  await (await post('/openai/v1/files', bearer, { a: 1 })).text();
  await (await post(`/google/v1beta/models/m:countTokens?key=${standIns.GEMINI_API_KEY}&alt=a%20b`, {})).text();
  expect(seen).toMatchObject([
    { url: '/base/v1/messages?beta=true', headers: { 'x-api-key': KEY, 'anthropic-beta': 'b', host: provider } },
    { url: '/base/files', body: '{"a":1}', headers: { ...bearer, authorization: `Bearer ${KEY}` } },
    { url: '/base/v1beta/models/m:countTokens?alt=a%20b', headers: { 'x-goog-api-key': KEY } },
  ]);
  expect(new Set(seen.map(({ socket }) => socket)).size).toBe(1);
});

test('a request without its stand-in, outside the base URL or for a WebSocket goes nowhere', async () => {
  const { seen, post, origin } = await start();
  for (const key of ['', newStandIn(), standIns.OPENAI_API_KEY, KEY])
    expect((await post('/anthropic/v1/messages', { 'x-api-key': key })).status).toBe(401);
  const statusOf = async (path: string, more = {}) => {
    const headers = { 'x-api-key': standIns.ANTHROPIC_API_KEY, ...more };
    return (await once(request(origin, { path, headers }).end(), 'response'))[0].statusCode;
  };
  expect(await statusOf('/anthropic/%2e%2e/admin')).toBe(404);
  expect(await statusOf('/anthropic/v1/x', { connection: 'Upgrade', upgrade: 'websocket' })).toBe(426);
  expect(seen).toEqual([]);
});

test('a replaced key, a key of another kind and a removed key take effect at once', async () => {
  const { gateway, seen, ask } = await start();
  gateway.routes.anthropic!.keys = { ANTHROPIC_API_KEY: 'second' };
  await ask();
  gateway.routes.anthropic!.keys = { ANTHROPIC_AUTH_TOKEN: 'third' };
  await ask();
  expect(seen.map(({ headers }) => [headers['x-api-key'], headers.authorization])).toEqual([
    ['second', undefined],
    [undefined, 'Bearer third'],
  ]);
  gateway.routes = {};
  const refused = await ask();
  expect([refused.status, refused.headers.get('x-should-retry')]).toEqual([401, 'false']);
});

test('a redirect is left to the client, which has only the stand-in', async () => {
  const reached = vi.fn();
  const other = await listen(
    createServer((request, response) => response.end(reached(request.headers['x-api-key'], request.url))),
  );
  let location = `http://${other}/x?key=${encodeURIComponent(KEY)}`;
  const { ask, usage } = await start((response) => response.writeHead(307, { location }).end());
  await ask({ redirect: 'follow' });
  expect(reached.mock.calls).toEqual([[standIns.ANTHROPIC_API_KEY, '/x?key=REDACTED']]);
  location = '/base/v2/messages';
  expect((await ask()).headers.get('location')).toBe('/anthropic/v2/messages');
  expect(usage).toEqual([]);
});

test('no reply repeats the key: in a header, compressed, or in pieces', async () => {
  const answers = [
    (response: ServerResponse) =>
      response.writeHead(401, { 'x-key': KEY, 'content-encoding': 'gzip' }).end(gzipSync(`bad ${KEY}.`)),
    async (response: ServerResponse) => {
      response.write(`bad ${KEY.slice(0, 9)}`);
      await setTimeout(20);
      response.end(`${KEY.slice(9)}.`);
    },
  ];
  const { ask } = await start((response) => answers.shift()!(response));
  const refused = await ask();
  expect([refused.status, refused.headers.get('x-key'), await refused.text()]).toEqual([
    401,
    'REDACTED',
    'bad REDACTED.',
  ]);
  expect(await (await ask()).text()).toBe('bad REDACTED.');
});

test('a stream arrives as it is sent, and giving up on it ends the request and counts what it used', async () => {
  const { ask, usage, seen, gateway } = await start((response) => response.write(START));
  const reader = (await ask()).body!.getReader();
  expect(Buffer.from((await reader.read()).value!).toString()).toBe(START);
  expect(usage).toEqual([]);
  await reader.cancel();
  await vi.waitFor(() => expect([seen[0]!.socket.destroyed, usage.length]).toEqual([true, 1]));
  await (await ask()).body!.getReader().read();
  gateway.flush();
  const cut = { provider: 'anthropic', keyOwner: 'team', model: 'm', inputTokens: 10, incomplete: true };
  expect(usage).toMatchObject([cut, cut]);
});

test('a stream that the provider cuts is cut for the client', async () => {
  const { ask, usage } = await start((response) => response.write(START, () => response.destroy()));
  await expect((await ask()).text()).rejects.toThrow();
  expect(usage).toMatchObject([{ inputTokens: 10, incomplete: true }]);
});

test('of a refusal and its retry, only the retry counts, and fetching a stored reply does not', async () => {
  const statuses = [529];
  const body = brotliCompressSync(JSON.stringify({ usage: MESSAGE.usage }));
  const { ask, usage } = await start((response) =>
    response.writeHead(statuses.pop() ?? 200, { 'content-encoding': 'br' }).end(body),
  );
  expect((await ask()).status).toBe(529);
  expect(await (await ask()).json()).toEqual({ usage: MESSAGE.usage });
  await (await ask({ method: 'GET', body: null })).text();
  const counts = { inputTokens: 10, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 5 };
  expect(usage).toEqual([{ provider: 'anthropic', keyOwner: 'team', model: 'asked', ...counts }]);
});

test('a chat stream is counted, and has its usage event only if the program asked for it', async () => {
  const [piece, done] = [event({ choices: [{ delta: { content: 'é' } }] }), 'data: [DONE]\n\n'];
  const last = event({ choices: [], usage: { prompt_tokens: 3, completion_tokens: 4 } });
  const { post, seen, usage } = await start((response) => response.end(piece + last + done));
  const chat = async (body: object) =>
    (await post('/openai/v1/chat/completions', { authorization: `Bearer ${standIns.OPENAI_API_KEY}` }, body)).text();
  const asking = { stream: true, stream_options: { include_usage: true } };
  expect(await chat({ stream: true })).toBe(piece + done);
  expect(await chat(asking)).toBe(piece + last + done);
  expect(seen.map(({ body }) => JSON.parse(body))).toEqual([asking, asking]);
  expect(usage).toMatchObject([{ outputTokens: 4 }, { outputTokens: 4 }]);
});

test('a request can be made to wait, or be refused, before it is sent', async () => {
  const waiting: ((refusal?: Error) => void)[] = [];
  const admit = () =>
    new Promise<void>((resolve, reject) => waiting.push((refusal) => (refusal ? reject(refusal) : resolve())));
  const { ask, seen } = await start(undefined, { admit });
  const replies = [ask(), ask()];
  await vi.waitFor(() => expect(waiting).toHaveLength(2));
  expect(seen).toEqual([]);
  waiting[0]!();
  waiting[1]!(new ModelRefusal(429, 'Spent.'));
  expect((await Promise.all(replies)).map(({ status }) => status).sort()).toEqual([200, 429]);
  expect(seen).toHaveLength(1);
});

test("over TLS, the key goes only to a server whose certificate is trusted and names the base URL's host", async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'gateway-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [key, cert] = [path.join(folder, 'key'), path.join(folder, 'cert')];
  const names = ['-subj', '/CN=model', '-addext', 'subjectAltName=DNS:localhost'];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'ed25519', '-nodes', '-keyout', key, '-out', cert, ...names], {
    stdio: 'ignore',
  });
  const sockets = new Set();
  const server = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, (request, response) => {
    sockets.add(request.socket);
    response.end('{}');
  });
  const address = await listen(server);
  const named = address.replace('127.0.0.1', 'localhost');
  for (const [certificates, host, status] of [
    [undefined, named, 502],
    [cert, address, 502],
    [cert, named, 200],
  ] as const) {
    const { gateway, ask, usage } = await start(undefined, { certificates });
    gateway.routes.anthropic!.baseUrl = `https://${host}`;
    for (const _ of [1, 2]) {
      const reply = await ask();
      expect(reply.status, await reply.text()).toBe(status);
    }
    expect(usage).toHaveLength(status === 200 ? 2 : 0);
  }
  expect(sockets.size).toBe(1);
});
