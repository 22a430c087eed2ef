// Carries a visitor's requests and WebSockets to a server in a session, each through a tunnel that its keeper opens.
import { request as httpRequest, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import { type Duplex, pipeline } from 'node:stream';
import { createWebSocketStream } from 'ws';
import { HTTP_STATUS, Refusal } from '../../errors';
import type { App, Context } from '../app';
import { toRefusal } from '../http/failure';
import type { Preview } from './addresses';
import { findPreview, previewAddress } from './find';
import { headersForBrowser, headersForServer, isFromOwnPage } from './headers';
import { identifyVisitor, redeemTicket, signInAddress, TICKET_PATH, visitorCookie } from './sign-in';

const OWN_HEADERS = {
  'cache-control': 'no-store',
  'content-type': 'text/plain; charset=utf-8',
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

export async function proxyRequest(app: App, request: IncomingMessage, response: ServerResponse): Promise<void> {
  try {
    const begun = performance.now();
    const preview = await checkRequest(app, request);
    const { url = '', method, headers } = request;
    const redirect = (to: Record<string, string>): void =>
      void response.writeHead(302, { ...OWN_HEADERS, ...to }).end();
    if (url.startsWith(TICKET_PATH)) return redirect(redeemTicket(app, preview, url.slice(TICKET_PATH.length)));
    const visitor = await identifyVisitor(app, preview, headers.cookie);
    const wantsPage = method === 'GET' && headers.accept?.includes('text/html');
    if (!visitor && wantsPage) return redirect({ location: signInAddress(preview, url) });
    if (!visitor) throw signedOut();

    const tunnel = await openTunnel(visitor, preview, response, begun);
    const reply = await ask(preview, request, tunnel);
    const replyHeaders = headersForBrowser(preview, reply.headers);
    if (wantsPage) replyHeaders['set-cookie']?.push(visitorCookie(app, preview, visitor.signIn.id));
    // A stream may be silent for long after its headers. Nginx would gather it, unless told not to.
    response.writeHead(reply.statusCode ?? 502, { ...replyHeaders, 'x-accel-buffering': 'no' }).flushHeaders();
    pipeline(reply, response, () => {});
  } catch (error) {
    const { code, message } = toRefusal(error, app.log);
    if (response.headersSent) response.destroy();
    else response.writeHead(HTTP_STATUS[code], OWN_HEADERS).end(message);
  }
}

export async function proxyUpgrade(app: App, request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
  const begun = performance.now();
  const preview = await checkRequest(app, request);
  const visitor = await identifyVisitor(app, preview, request.headers.cookie);
  if (!visitor) throw signedOut();
  const tunnel = await openTunnel(visitor, preview, client, begun);
  const reply = await ask(preview, request, tunnel, request.headers.upgrade);
  const { statusCode = 502, headers } = reply;
  const lines = Object.entries({
    ...headersForBrowser(preview, headers),
    ...(statusCode === 101 ? { connection: ['upgrade'], upgrade: [headers.upgrade] } : { connection: ['close'] }),
  }).flatMap(([name, values]) => values.map((value) => `${name}: ${value}\r\n`));
  client.write(`HTTP/1.1 ${statusCode} ${STATUS_CODES[statusCode]}\r\n${lines.join('')}\r\n`, 'latin1');
  if (statusCode !== 101) return void pipeline(reply, client, () => client.destroy());
  client.unshift(head);
  pipeline(client, tunnel, () => {});
  pipeline(tunnel, client, () => client.destroy());
}

const signedOut = (): Refusal => new Refusal('signed_out', 'Open this preview in a browser, and sign in.');

async function checkRequest(app: App, request: IncomingMessage): Promise<Preview> {
  const preview = await findPreview(app, previewAddress(app, request.headers.host));
  if (!request.url?.startsWith('/')) throw new Refusal('invalid', 'The request must name a path.');
  if (!isFromOwnPage(preview, request)) throw new Refusal('forbidden', 'Requests from other pages are refused.');
  if (preview.sharesHost && request.headers['service-worker'])
    throw new Refusal('forbidden', 'A service worker would stay on this port when it passes to another session.');
  return preview;
}

/** It ends with the client, and both end with the visitor's access. */
async function openTunnel(
  { app, actor, signIn }: Required<Context>,
  { sessionId, port }: Preview,
  client: Duplex | ServerResponse,
  begun: number,
): Promise<Duplex> {
  const keeper = app.keepers.get(sessionId);
  if (!keeper) throw new Refusal('unavailable', 'This session is not running.');
  const socket = await keeper.openTunnel({ type: 'open_port', port });
  if (client.destroyed || app.browsers.changedSince(actor.id, begun)) {
    socket.terminate();
    throw new Refusal('conflict', 'Your access has just changed.');
  }
  const forget = app.browsers.track(() => client.destroy(), actor, signIn.expiresAt);
  const tunnel = createWebSocketStream(socket).on('error', () => socket.terminate());
  client.once('close', () => {
    forget();
    tunnel.destroy();
  });
  return tunnel;
}

/** Sends the request on, and waits for the start of the reply. */
function ask(preview: Preview, request: IncomingMessage, tunnel: Duplex, upgrade?: string): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const fail = (): void =>
      reject(new Refusal('unavailable', `The server on port ${preview.port} gave no HTTP reply.`));
    const headers = {
      ...headersForServer(preview, request.headers),
      ...(upgrade && { connection: 'upgrade', upgrade }),
    };
    const outgoing = httpRequest({ method: request.method, path: request.url, headers, createConnection: () => tunnel })
      .on('response', (reply) => ((reply.statusCode ?? 0) < 200 ? fail() : resolve(reply)))
      .on('error', fail)
      .on('close', fail);
    if (!upgrade) return void request.pipe(outgoing);
    outgoing.end().on('upgrade', (reply, _tunnel, head) => {
      tunnel.unshift(head);
      resolve(reply);
    });
  });
}
