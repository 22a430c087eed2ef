import type { Server as HttpServer, IncomingMessage } from 'node:http';
import { createServer, isIP, type Server, type Socket } from 'node:net';
import { messageOf } from '@/guard/errors';
import type { Endpoint } from '@/guard/network';
import { GATEWAY, type OwnNetwork } from '../sandbox/network';
import type { Dialer, OpenSocket } from './dialer';
import { httpRelay, type Upstream } from './http-relay';
import { isOwnLoopback, Names } from './names';
import { destinationOf, TunnelRefused } from './proxy';
import { connectForRelay, relay, reset } from './relay';

const MAX_CONNECTIONS = 4096;

/** Decides where the gateway may connect, and hears what came of it. */
export interface Warden {
  /** Asked before the name is looked up, and again with each address before it is dialled. It may take its time. */
  admits(to: Endpoint, address?: string): Promise<boolean>;
  /** The client asked the server for another host than the one that was admitted. */
  misdirected?(to: Endpoint, claimed: string): void;
  unreachable?(to: Endpoint, reason: string): void;
  connected?(to: Endpoint, server: Socket): void;
}

class NotAdmitted extends Error {
  override message = 'The network list does not allow it.';
}

/** Dials only what the warden admits, by name and then by address. */
export async function dialAdmitted(dialer: Dialer, warden: Warden, to: Endpoint, open?: OpenSocket): Promise<Socket> {
  const check = async (address?: string): Promise<void> => {
    if (!(await warden.admits(to, address))) throw new NotAdmitted();
  };
  if (!isIP(to.host)) await check();
  return dialer.dial(to, check, open);
}

/** A session's only way out. Whatever goes wrong with a connection, it is reset. */
export class Gateway {
  /** For the clients of `#http` that were captured on their way to one host. */
  readonly #boundTo = new WeakMap<Socket, Endpoint>();
  readonly #http: HttpServer;

  constructor(
    private readonly dialer: Dialer,
    private readonly warden: Warden,
  ) {
    this.#http = httpRelay((url, client) => this.#openForRequest(destinationOf(url), client));
    this.#http.on('connect', (request, client, head) => this.#tunnel(request, client as Socket, head));
  }

  /** Takes the network's queries and connections. `forwarded` are on the machine's loopback, and appear on its. */
  async open(network: OwnNetwork, forwarded: Endpoint[]): Promise<void> {
    const names = new Names();
    const captured = serverFor((client) => {
      const host = names.hostAt(client.localAddress ?? '');
      if (host && host !== GATEWAY.address) this.#take(client, { host, port: Number(client.localPort) });
      else reset(client);
    });
    names.serve(await network.nameServer());
    await network.capture(captured);

    const proxies = this.dialer.proxies.all.map(destinationOf).filter(({ host }) => isOwnLoopback(host));
    for (const to of new Map([...forwarded, ...proxies].map((each) => [each.port, each])).values()) {
      const server = (): Server => serverFor((client) => this.#take(client, to));
      await network.listen(server(), to.port, /^127\.[\d.]+$/.test(to.host) ? to.host : '127.0.0.1');
      // A kernel may have no IPv6.
      await network.listen(server(), to.port, '::1').catch(() => {});
    }
  }

  /** A tool that has the proxy in its own settings is answered in the proxy's place, so the list holds for it too. */
  #take(client: Socket, to: Endpoint): void {
    const isProxy = this.dialer.proxies.all
      .map(destinationOf)
      .some(
        ({ host, port }) => port === to.port && (host === to.host || (isOwnLoopback(host) && isOwnLoopback(to.host))),
      );
    if (isProxy) this.#readRequests(client);
    else void this.#carry(client, to);
  }

  #readRequests(client: Socket): void {
    this.#http.emit('connection', client);
    client.resume();
  }

  async #carry(client: Socket, to: Endpoint, greeting?: string): Promise<void> {
    try {
      const server = await dialAdmitted(this.dialer, this.warden, to, connectForRelay);
      if (client.destroyed) return void server.destroy();
      if (greeting) client.write(greeting);
      this.warden.connected?.(to, server);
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
    client.pause().unshift(head);
    if (!target || this.#boundTo.has(client)) reset(client);
    else void this.#carry(client, destinationOf(target), 'HTTP/1.1 200 Connection established\r\n\r\n');
  }

  async #openForRequest(requested: Endpoint, client: Socket): Promise<Upstream | undefined> {
    const to = this.#boundTo.get(client) ?? requested;
    if (requested.host !== to.host) return void this.warden.misdirected?.(to, requested.host);
    if (requested.port !== to.port) return undefined;
    try {
      const upstream = await dialAdmitted(this.dialer, this.warden, to).then(
        (socket) => ({ socket }),
        async (error: unknown) => {
          if (!(error instanceof TunnelRefused)) throw error;
          return { socket: await this.dialer.dialProxy(error.proxy), proxy: error.proxy };
        },
      );
      this.warden.connected?.(to, upstream.socket);
      return upstream;
    } catch (error) {
      return void this.#failed(to, error);
    }
  }

  /** Where an address or a port of this machine was allowed, so is every name that it answers to. */
  #isMeantFor(to: Endpoint, names: string[]): boolean {
    if (isIP(to.host) || isOwnLoopback(to.host)) return true;
    const other = names.find((name) => name.toLowerCase().replace(/\.$/, '') !== to.host);
    if (other !== undefined) this.warden.misdirected?.(to, other);
    return other === undefined;
  }

  #failed(to: Endpoint, error: unknown): void {
    if (!(error instanceof NotAdmitted)) this.warden.unreachable?.(to, messageOf(error));
  }
}

function serverFor(take: (client: Socket) => void): Server {
  const server = createServer({ allowHalfOpen: true, pauseOnConnect: true }, (client) =>
    take(client.on('error', () => {})),
  );
  server.maxConnections = MAX_CONNECTIONS;
  return server;
}
