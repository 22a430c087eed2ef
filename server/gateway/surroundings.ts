import { networkInterfaces } from 'node:os';
import { type Connection, type ConnectionKind, type Endpoint, normalizeHost, ownHosts } from '@/guard/network';
import { endpointOfRemote, endpointOfUrl } from '@/guard/network/endpoints';
import { webAddressOf } from '../protocol/web-address';
import type { NetworkDescription } from '../sandbox/description';
import { isOwnLoopback } from './names';

const INTERFACES_MS = 10_000;

/** What a sandbox's work needs, wherever it is. */
export interface Needs {
  repository?: string;
  /** The model's base URLs and the operator's registry. */
  urls: (string | undefined)[];
  /** Ports of this machine's loopback. */
  services: number[];
}

/** Knows what a destination is to this sandbox: one of its own hosts, this machine, or the console. */
export class Surroundings {
  /** Its own hosts on this machine's loopback, which must appear on the sandbox's. */
  readonly onLoopback: Endpoint[];
  readonly #isOwn: (to: Endpoint) => boolean;
  #isModel = ownHosts([]);
  readonly #gitSsh: Endpoint[];
  readonly #consoleHost?: Endpoint;
  #machine = { addresses: new Set<string | undefined>(), until: 0 };

  constructor(
    private readonly network: NetworkDescription,
    { repository, urls, services }: Needs,
  ) {
    const own = [
      ...(repository ? [repository, webAddressOf(repository).href] : []),
      ...urls,
      ...services.map((port) => `http://localhost:${port}`),
    ];
    this.#isOwn = ownHosts(own);
    this.#gitSsh = repository ? sshEndpointsOf(repository) : [];
    this.#consoleHost = endpointOfUrl(network.consoleUrl);
    this.onLoopback = own
      .flatMap((url) => (url && endpointOfRemote(url)) || [])
      .filter((to) => isOwnLoopback(to.host) && !this.#isConsole(to, true));
  }

  /** The base URLs to which the keeper sends keys. They are its own hosts too, and may change while it runs. */
  setModelUrls(urls: string[]): void {
    this.#isModel = ownHosts(urls);
  }

  describe(to: Endpoint, kind: ConnectionKind, address?: string): Connection {
    const isMachine = isOwnLoopback(address ?? to.host) || this.#isMachine(address ?? to.host);
    const leadsTo = this.#isConsole(to, isMachine) ? 'console' : isMachine ? 'machine' : undefined;
    return {
      ...to,
      kind,
      ...(address && { address }),
      ...((this.#isOwn(to) || this.#isModel(to)) && { own: true }),
      ...(this.isGitSsh(to) && { gitSsh: true }),
      ...(leadsTo && { leadsTo }),
    };
  }

  isGitSsh({ host, port }: Endpoint): boolean {
    return this.#gitSsh.some((each) => each.host === host && each.port === port);
  }

  /** People may reach it through a reverse proxy, at another port or on another machine. */
  #isConsole({ host, port }: Endpoint, isMachine: boolean): boolean {
    const behindProxy = port === this.#consoleHost?.port && host === this.#consoleHost.host;
    return behindProxy || (isMachine && port === this.network.consolePort);
  }

  #isMachine(address: string): boolean {
    if (performance.now() > this.#machine.until) {
      const interfaces = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
      const addresses = new Set(interfaces.map((each) => normalizeHost(each.address)));
      this.#machine = { addresses, until: performance.now() + INTERFACES_MS };
    }
    return this.#machine.addresses.has(normalizeHost(address) ?? address);
  }
}

/** GitHub also takes SSH on port 443 of a second name. */
function sshEndpointsOf(repository: string): Endpoint[] {
  const { hostname } = webAddressOf(repository);
  const addresses = [hostname, `ssh.${hostname}`, `ssh.${hostname}:443`].map((host) => `ssh://${host}`);
  return [...addresses, ...(/^https?:/.test(repository) ? [] : [repository])].flatMap(
    (url) => endpointOfRemote(url) ?? [],
  );
}
