import { expect, test } from 'vitest';
import { isPreviewPort, namedOrigin, namedPreview } from './addresses';
import { cookiesForBrowser, cookiesForServer } from './cookies';
import { headersForBrowser, headersForServer, isFromOwnPage } from './headers';

const sessionId = '0a1b2c3d-0000-4000-8000-000000000000';
const origin = 'http://192.0.2.1:18100';
const preview = { sessionId, port: 5173, origin, consoleOrigin: 'http://192.0.2.1:3000', sharesHost: true };

test.each([
  ['http://agent-guard.localhost:3000', undefined, 'agent-guard.localhost:3000', 'http://agent-guard.localhost:3000'],
  ['http://agent-guard.localhost:3000', undefined, '127.0.0.1:8080', 'http://127.0.0.1:8080'],
  ['http://agent-guard.localhost:3000', undefined, '[::1]:3000', 'http://[::1]:3000'],
  ['https://agents.example.com', 'previews.example.net', 'localhost:3000', 'https://agents.example.com'],
])('a name leads back to its session and to the console: %s, %s, %s', (url, previewDomain, host, consoleOrigin) => {
  const settings = { url, previewDomain } as any;
  const address = new URL(namedOrigin(settings, preview, host));
  expect(namedPreview(settings, address)).toMatchObject({ sessionId, port: 5173, consoleOrigin });
  address.hostname += '.elsewhere.example';
  expect(namedPreview(settings, address)).toBeUndefined();
});

test("the console's own port is no preview, even within the range", () => {
  const settings = { url: 'http://192.0.2.1:18150', previewPorts: [18_100, 18_199] } as any;
  const answers = [18_099, 18_100, 18_150, 18_199].map((port) =>
    isPreviewPort(settings, new URL(`http://192.0.2.1:${port}`)),
  );
  expect(answers).toEqual([false, true, false, true]);
});

test.each([
  ['GET', {}, true],
  ['POST', { origin }, true],
  ['POST', { origin: 'null', 'sec-fetch-site': 'same-origin' }, true],
  ['GET', { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' }, true],
  ['GET', { referer: 'http://192.0.2.1:18101/', 'upgrade-insecure-requests': '1' }, true],
  ['GET', { origin: 'http://192.0.2.1:18101' }, false],
  ['POST', { origin: 'null' }, false],
  ['GET', { referer: `${origin}1/` }, false],
  ['GET', { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'script' }, false],
  ['GET', { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'iframe' }, false],
])('%s with %j is let in: %s', (method, headers, expected) => {
  expect(isFromOwnPage(preview, { method, headers } as any)).toBe(expected);
});

test('a server sees a local request, and cannot act on the whole host', () => {
  const sent = { host: '192.0.2.1:18100', origin, referer: `${origin}/a`, 'x-forwarded-host': 'outer', accept: '*/*' };
  expect(headersForServer(preview, sent)).toEqual({
    ...{ host: 'localhost:5173', origin: 'http://localhost:5173', referer: 'http://localhost:5173/a', accept: '*/*' },
  });
  const reply = { 'clear-site-data': '"cookies"', 'access-control-allow-origin': '*', 'x-accel-redirect': '/api/me' };
  expect(headersForBrowser(preview, reply)).toEqual(headersForBrowser(preview, {}));
  const redirect = (location) => headersForBrowser(preview, { location }).location;
  expect(redirect('http://[::1]:5173/next?a')).toEqual([`${origin}/next?a`]);
  expect(redirect('http://localhost:51730/')).toEqual(['http://localhost:51730/']);
});

test("a server can neither read nor replace the console's cookie", () => {
  const consoles = '__Secure-agent-guard-ab12.session_token';
  expect(cookiesForServer(preview, `${consoles}=real; agent-guard-app-ffffffff.id=other; a=b=c`)).toBe('a=b=c');
  const [planted = ''] = cookiesForBrowser(preview, `${consoles}=planted`);
  expect(planted.startsWith(consoles)).toBe(false);
  expect(cookiesForServer(preview, `${consoles}=real; ${planted}`)).toBe(`${consoles}=planted`);
  expect(cookiesForBrowser(preview, `=${consoles}=planted`)).toEqual([]);
});
