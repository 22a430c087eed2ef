import { once } from 'node:events';
import { request } from 'node:http';
import { BlockList, isIP, type Socket } from 'node:net';
import { hostAndPort } from '@/common/policy/hosts';
import { type Endpoint, normalizeHost } from '@/guard/network';

type Variables = Record<string, string | undefined>;

/** The proxy was reached, and would not open a tunnel. */
export class TunnelRefused extends Error {
  constructor(
    readonly proxy: URL,
    status?: number,
  ) {
    super(status ? `The proxy answered with status ${status}` : 'The proxy did not answer');
  }
}

/** What HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY say. */
export class ProxySettings {
  readonly #http?: URL;
  readonly #https?: URL;
  readonly #exceptions: string[];

  /** Later sets of variables outrank earlier ones. */
  constructor(...sets: Variables[]) {
    const read = (name: string): string | undefined =>
      sets.map((variables) => variables[name] || variables[name.toUpperCase()]).findLast(Boolean);
    const proxyIn = (name: string): URL | undefined => {
      const value = read(name);
      return (value && URL.parse(value.includes('://') ? value : `http://${value}`)) || undefined;
    };
    this.#http = proxyIn('http_proxy') ?? proxyIn('all_proxy');
    this.#https = proxyIn('https_proxy') ?? this.#http;
    this.#exceptions = (read('no_proxy') ?? '').toLowerCase().split(/[\s,]+/);
  }

  get all(): URL[] {
    return [this.#http ?? [], this.#https ?? []].flat();
  }

  for(destination: Endpoint): URL | undefined {
    const proxy = destination.port === 80 ? this.#http : this.#https;
    return proxy && !this.#exceptions.some((entry) => isExcepted(destination, entry)) ? proxy : undefined;
  }
}

export function destinationOf({ hostname, port, protocol }: URL): Endpoint {
  const host = normalizeHost(hostname) ?? hostname;
  return { host, port: Number(port || (protocol === 'https:' ? 443 : 80)) };
}

export function proxyHeaders({ username, password }: URL): Record<string, string> {
  const login = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return username ? { 'proxy-authorization': `Basic ${Buffer.from(login).toString('base64')}` } : {};
}

/** Turns a connection to the proxy into one to the destination. */
export async function openTunnel(socket: Socket, proxy: URL, to: Endpoint, signal: AbortSignal): Promise<Socket> {
  const path = hostAndPort(to);
  const headers = { host: path, ...proxyHeaders(proxy) };
  const tunnel = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
  const [response, , head] = await once(tunnel, 'connect', { signal }).catch(() => []);
  if (response?.statusCode !== 200) {
    tunnel.on('error', () => {}).destroy();
    socket.destroy();
    throw new TunnelRefused(proxy, response?.statusCode);
  }
  if (head.length > 0) socket.unshift(head);
  return socket;
}

/** An entry is `*`, a range of addresses, or a host with its subdomains and perhaps a port. */
function isExcepted(destination: Endpoint, entry: string): boolean {
  const { host, port } = destination;
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (isIP(network)) {
    const family = isIP(network) === 6 ? 'ipv6' : 'ipv4';
    const range = new BlockList();
    range.addSubnet(network, Math.min(Number(bits), family === 'ipv6' ? 128 : 32), family);
    return range.check(host, family);
  }
  const suffix = `.${entry.replace(/^\*?\./, '')}`;
  return entry === '*' || [host, `${host}:${port}`].some((name) => `.${name}`.endsWith(suffix));
}
