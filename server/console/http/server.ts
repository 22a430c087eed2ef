import { createServer, type IncomingMessage, type RequestListener, type Server, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { getRequestListener } from '@hono/node-server';
import { fromNodeHeaders } from 'better-auth/node';
import { Hono } from 'hono';
import { WebSocketServer } from 'ws';
import { Refusal } from '../../errors';
import { checkAddress } from '../access/address';
import { requireCaller } from '../access/identify';
import { api, SOCKET_ROUTES } from '../api';
import type { App } from '../app';
import { previewAddress } from '../preview/find';
import { proxyRequest, proxyUpgrade } from '../preview/proxy';
import { previewSignIn } from '../preview/sign-in';
import { toFailure } from './failure';
import type { Anonymous } from './input';
import { pages } from './pages';

/** Room for a large paste into a terminal. */
const MAX_SOCKET_MESSAGE = 1024 * 1024;

/** Time to upload a large transcript over a slow link. */
const REQUEST_TIMEOUT_MS = 3600_000;
/** Longer than proxies keep an idle connection, or one might send a request just as the console closes it. */
const KEEP_ALIVE_MS = 180_000;

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'permissions-policy': 'camera=(), microphone=(), geolocation=()',
  // Set-up and invite links hold a token.
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};
const HTTPS_HEADERS = { 'strict-transport-security': 'max-age=31536000', 'cross-origin-opener-policy': 'same-origin' };
const JSON_TYPE = { 'content-type': 'application/json' };

export function createWebServer(app: App, pagesFolder: string): Server {
  const site = new Hono<Anonymous>()
    .use((c, next) => {
      c.set('app', app);
      return next();
    })
    .route('/api', api)
    .all('/api/*', () => {
      throw new Refusal('not_found', 'There is no such route.');
    })
    .route('/', previewSignIn(app))
    .route('/', pages(app, pagesFolder))
    .onError((error) => {
      const { status, body } = toFailure(error, app.log);
      return new Response(body, { status, headers: JSON_TYPE });
    });
  const handle = getRequestListener(site.fetch);
  const headers = new Map(Object.entries({ ...HEADERS, ...(app.settings.url.startsWith('https:') && HTTPS_HEADERS) }));
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_SOCKET_MESSAGE });

  const isPreview = (request: IncomingMessage): boolean => previewAddress(app, request.headers.host) !== undefined;

  return createHttpServer(
    app,
    (request, response) => {
      if (isPreview(request)) return void proxyRequest(app, request, response);
      response.setHeaders(headers);
      try {
        checkAddress(app.settings, request.headers);
        void handle(request, response);
      } catch (error) {
        const { status, body } = toFailure(error, app.log);
        response.writeHead(status, JSON_TYPE).end(body);
      }
    },
    (request, connection, head) =>
      isPreview(request)
        ? proxyUpgrade(app, request, connection, head)
        : upgrade(app, sockets, request, connection, head),
  );
}

/** For a port that serves a preview, and never the console. */
export function createPreviewServer(app: App): Server {
  return createHttpServer(
    app,
    (request, response) => void proxyRequest(app, request, response),
    (request, connection, head) => proxyUpgrade(app, request, connection, head),
  );
}

function createHttpServer(
  { log }: App,
  onRequest: RequestListener,
  onUpgrade: (request: IncomingMessage, connection: Duplex, head: Buffer) => Promise<void>,
): Server {
  const timeouts = { requestTimeout: REQUEST_TIMEOUT_MS, keepAliveTimeout: KEEP_ALIVE_MS };
  return createServer(timeouts, onRequest).on('upgrade', (request, connection, head) => {
    connection.on('error', () => connection.destroy());
    onUpgrade(request, connection, head).catch((error: unknown) => {
      const { status, body } = toFailure(error, log);
      connection.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\n\r\n${body}`, () =>
        connection.destroy(),
      );
    });
  });
}

async function upgrade(
  app: App,
  sockets: WebSocketServer,
  request: IncomingMessage,
  connection: Duplex,
  head: Buffer,
): Promise<void> {
  checkAddress(app.settings, request.headers);
  const begun = performance.now();
  const caller = await requireCaller(app, fromNodeHeaders(request.headers), true);
  for (const { path, accept } of SOCKET_ROUTES) {
    const match = request.url?.match(`^${path.replace(':id', '([\\w-]+)')}$`);
    if (!match) continue;
    const serve = await accept(caller, match[1] ?? '');
    if (app.browsers.changedSince(caller.actor.id, begun))
      throw new Refusal('conflict', 'Your access has just changed.');
    sockets.handleUpgrade(request, connection, head, (socket) => {
      app.browsers.add(socket, caller.actor, caller.signIn?.expiresAt);
      serve(socket);
    });
    return;
  }
  throw new Refusal('not_found', 'There is no such socket.');
}
