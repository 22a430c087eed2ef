import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, type Socket, type TcpNetConnectOpts } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { connect as connectTls } from 'node:tls';
import type { Endpoint } from '@/guard/network';
import { isOwnLoopback } from './names';
import { destinationOf, openTunnel, type ProxySettings, TunnelRefused } from './proxy';

const CONNECT_MS = 30_000;
/** For an address that is not the name's last. */
const ATTEMPT_MS = 3000;
/** Behind a proxy, the machine may have no name server that knows the outside. */
const PROXIED_LOOKUP_MS = 2000;
const CACHE = { ms: 30_000, names: 1000 };
const SSH_PORT = 22;

/** Throws if the address must not be dialled. */
export type AddressCheck = (address: string) => void | Promise<void>;

/** Opens a connection that goes through no proxy. */
export type OpenSocket = (options: TcpNetConnectOpts) => Socket;

/** Connects to the outside, through the proxy where there is one. It judges nothing itself. */
export class Dialer {
  readonly #lookups = new Map<string, { addresses: Promise<string[]>; until: number }>();

  constructor(readonly proxies: ProxySettings) {}

  /** A name is looked up once, and what is dialled is the address that `check` saw. A proxy is given the name. */
  async dial(to: Endpoint, check: AddressCheck = () => {}, open: OpenSocket = connect): Promise<Socket> {
    const proxy = this.proxies.for(to);
    if (!proxy || isOwnLoopback(to.host)) return this.#connect(to, check, open);
    const addresses = await this.#lookUp(to.host, { proxied: true });
    for (const address of addresses) await check(address);
    if (addresses.some(isOwnLoopback)) return this.#connect(to, check, open);
    try {
      return await openTunnel(await this.dialProxy(proxy), proxy, to, AbortSignal.timeout(CONNECT_MS));
    } catch (error) {
      // Few proxies carry SSH, and ssh itself would have gone straight out.
      if (error instanceof TunnelRefused && to.port === SSH_PORT) return this.#connect(to, check, open);
      throw error;
    }
  }

  /** What `dial` would check first. */
  async firstAddress(to: Endpoint): Promise<string | undefined> {
    return (await this.#lookUp(to.host, { proxied: Boolean(this.proxies.for(to)) }).catch(() => []))[0];
  }

  async dialProxy(proxy: URL): Promise<Socket> {
    if (!/^https?:$/.test(proxy.protocol)) throw new Error('The proxy must be an http or https address');
    const { host, port } = destinationOf(proxy);
    const socket = await this.#connect({ host, port }, () => {}).catch((error: Error) => {
      throw new Error(`The proxy could not be reached (${error.message})`);
    });
    if (proxy.protocol === 'http:') return socket;
    const secure = connectTls({ socket, host, servername: isIP(host) ? undefined : host });
    await once(secure, 'secureConnect');
    return secure.on('error', () => {});
  }

  async #connect({ host, port }: Endpoint, check: AddressCheck, open: OpenSocket = connect): Promise<Socket> {
    const addresses = await this.#lookUp(host, { proxied: false });
    let failure: unknown;
    for (const [index, address] of [...addresses].entries()) {
      await check(address);
      const signal = AbortSignal.timeout(index === addresses.length - 1 ? CONNECT_MS : ATTEMPT_MS);
      const socket = open({ host: address, port, allowHalfOpen: true }).on('error', () => {});
      try {
        await once(socket, 'connect', { signal });
        // The next connection does not wait for a dead address again.
        if (failure) addresses.sort((a, b) => Number(b === address) - Number(a === address));
        return socket;
      } catch (error) {
        socket.destroy();
        failure = signal.aborted ? new Error('It did not answer') : error;
      }
    }
    throw failure;
  }

  #lookUp(host: string, { proxied }: { proxied: boolean }): Promise<string[]> {
    if (isIP(host)) return Promise.resolve([host]);
    if (/(^|\.)localhost$/.test(host)) return Promise.resolve(['127.0.0.1', '::1']);
    const key = `${proxied} ${host}`;
    const cached = this.#lookups.get(key);
    if (cached && cached.until > performance.now()) return cached.addresses;
    const found = lookup(host, { all: true }).then((all) => [...new Set(all.map(({ address }) => address))]);
    const addresses = proxied
      ? Promise.race([found.catch(() => []), setTimeout(PROXIED_LOOKUP_MS, [], { ref: false })])
      : found;
    if (this.#lookups.size >= CACHE.names) this.#lookups.clear();
    this.#lookups.set(key, { addresses, until: performance.now() + CACHE.ms });
    addresses.catch(() => this.#lookups.delete(key));
    return addresses;
  }
}
