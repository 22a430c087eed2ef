// Plain HTTP, one request at a time. Only proxies need it: every other connection is carried as bytes.
import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { endToEnd } from './forwarder';
import { proxyHeaders } from './proxy';

/** A connection for one request. With `proxy`, it leads to that proxy and not to the server. */
export interface Upstream {
  socket: Socket;
  proxy?: URL;
}

/** Feed it connections with `emit('connection')`. Where `open` finds no way, the client's connection is closed. */
export function httpRelay(open: (url: URL, client: Socket) => Promise<Upstream | undefined>): Server {
  async function forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url: target = '', method } = incoming;
    const url = URL.parse(target.startsWith('/') ? `http://${incoming.headers.host ?? ''}${target}` : target);
    const upstream = url?.protocol === 'http:' ? await open(url, incoming.socket) : undefined;
    if (!url || !upstream) return void response.destroy();
    const { socket, proxy } = upstream;
    const headers = { ...endToEnd(incoming), host: url.host, ...(proxy && proxyHeaders(proxy)) };
    const path = `${proxy ? url.origin : ''}${url.pathname}${url.search}`;
    const outgoing = request({ method, path, headers, createConnection: () => socket }, (reply) =>
      pipeline(reply, response.writeHead(reply.statusCode ?? 502, endToEnd(reply)), () => {}),
    );
    incoming.pipe(outgoing.on('error', () => response.destroy()));
    response.on('close', () => socket.destroy());
  }
  return createServer({ requestTimeout: 0 }, (incoming, response) => {
    forward(incoming, response).catch(() => response.destroy());
  });
}
