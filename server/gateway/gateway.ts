import { once } from 'node:events';
import type { Server as HttpServer, IncomingMessage } from 'node:http';
import { createServer, isIP, type Server, type Socket } from 'node:net';
import { messageOf } from '@/guard/errors';
import type { Dialer } from './dialer';
import { httpRelay, type Upstream } from './http-relay';
import { isHostName, isLoopback, Names } from './names';
import { type Destination, destinationOf, TunnelRefused } from './proxy';
import { relay, reset } from './relay';

const MAX_CONNECTIONS = 4096;

/** Decides where the gateway may connect, and hears what came of it. */
export interface Warden {
  /** Asked before the name is looked up, and again with each address before it is dialled. It may take its time. */
  admits(to: Destination, address?: string): Promise<boolean>;
  /** The client asked the server for another host than the one that was admitted. */
  misdirected(to: Destination, claimed: string): void;
  unreachable(to: Destination, reason: string): void;
  connected(to: Destination, server: Socket): void;
}

class NotAdmitted extends Error {}

/** A session's only way out. Whatever goes wrong with a connection, it is reset. */
export class Gateway {
  readonly names = new Names();
  /** For the clients of `#http` that were captured on their way to one host. */
  readonly #boundTo = new WeakMap<Socket, Destination>();
  readonly #http: HttpServer;

  constructor(
    private readonly dialer: Dialer,
    private readonly warden: Warden,
  ) {
    this.#http = httpRelay((url, client) => this.#openForRequest(destinationOf(url), client));
    this.#http.on('connect', (request, client, head) => this.#tunnel(request, client as Socket, head));
  }

  /** A server for the listener that captures the session's connections. Their local address is where they were going. */
  capturing(): Server {
    return serverFor((client) => {
      const host = this.names.hostAt(client.localAddress ?? '');
      if (host) this.#take(client, { host, port: Number(client.localPort) });
      else reset(client);
    });
  }

  /** Makes a port of the machine's loopback appear on the session's. */
  async forward(to: Destination): Promise<void> {
    const listen = (address: string): Promise<unknown> =>
      once(serverFor((client) => this.#take(client, to)).listen(to.port, address), 'listening');
    await listen(to.host.startsWith('127.') ? to.host : '127.0.0.1');
    // A kernel may have no IPv6.
    await listen('::1').catch(() => {});
  }

  /** A tool that has the proxy in its own settings is answered in the proxy's place, so the list holds for it too. */
  #take(client: Socket, to: Destination): void {
    const isProxy = this.dialer.proxies.all
      .map(destinationOf)
      .some(({ host, port }) => port === to.port && (host === to.host || (isLoopback(host) && isLoopback(to.host))));
    if (isProxy) this.#readRequests(client);
    else void this.#carry(client, to);
  }

  #readRequests(client: Socket): void {
    this.#http.emit('connection', client);
    client.resume();
  }

  async #carry(client: Socket, to: Destination, greeting?: string): Promise<void> {
    try {
      const server = await this.#dial(to);
      if (client.destroyed) return void server.destroy();
      if (greeting) client.write(greeting);
      this.warden.connected(to, server);
      relay(client, server, (claim) =>
        this.#isMeantFor(to, claim === 'malformed' ? ['a name that cannot be read'] : claim.names),
      );
    } catch (error) {
      // Many proxies open tunnels to port 443 alone, but do carry plain HTTP.
      if (error instanceof TunnelRefused && to.port !== 443 && !greeting) {
        this.#boundTo.set(client, to);
        return this.#readRequests(client);
      }
      this.#failed(to, error);
      reset(client);
    }
  }

  #tunnel({ url }: IncomingMessage, client: Socket, head: Buffer): void {
    const target = URL.parse(`https://${url}`);
    if (!target || this.#boundTo.has(client)) return reset(client);
    client.pause().unshift(head);
    void this.#carry(client, destinationOf(target), 'HTTP/1.1 200 Connection established\r\n\r\n');
  }

  async #openForRequest(requested: Destination, client: Socket): Promise<Upstream | undefined> {
    const to = this.#boundTo.get(client) ?? requested;
    if (requested.host !== to.host) return void this.warden.misdirected(to, requested.host);
    if (requested.port !== to.port) return undefined;
    try {
      const upstream = await this.#dial(to).then(
        (socket) => ({ socket }),
        async (error: unknown) => {
          if (!(error instanceof TunnelRefused)) throw error;
          return { socket: await this.dialer.dialProxy(error.proxy), proxy: error.proxy };
        },
      );
      this.warden.connected(to, upstream.socket);
      return upstream;
    } catch (error) {
      return void this.#failed(to, error);
    }
  }

  async #dial(to: Destination): Promise<Socket> {
    const check = async (address?: string): Promise<void> => {
      if (!(await this.warden.admits(to, address))) throw new NotAdmitted();
    };
    if (!isIP(to.host)) {
      if (!isHostName(to.host)) throw new NotAdmitted();
      await check();
    }
    return this.dialer.dial(to, check);
  }

  /** Where an address or a port of this machine was allowed, so is every name that it answers to. */
  #isMeantFor(to: Destination, names: string[]): boolean {
    if (isIP(to.host) || isLoopback(to.host)) return true;
    const other = names.find((name) => name.toLowerCase().replace(/\.$/, '') !== to.host);
    if (other !== undefined) this.warden.misdirected(to, other);
    return other === undefined;
  }

  #failed(to: Destination, error: unknown): void {
    if (!(error instanceof NotAdmitted)) this.warden.unreachable(to, messageOf(error));
  }
}

function serverFor(take: (client: Socket) => void): Server {
  const server = createServer({ allowHalfOpen: true, pauseOnConnect: true }, (client) =>
    take(client.on('error', () => {})),
  );
  server.maxConnections = MAX_CONNECTIONS;
  return server;
}
