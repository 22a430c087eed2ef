import type { Socket } from 'node:net';
import { hostAndPort } from '@/common/policy/hosts';
import type { Connection, Endpoint } from '@/guard/network';
import type { HostCounts } from '../../protocol/network';

const REPORT_MS = 3000;
/** Hosts and ports in one run. Only a scan has more, and the rest of that is not counted. */
export const MAX_DESTINATIONS = 2000;

/** Adds up each host's connections and bytes, and reports what has changed every few seconds. */
export class Traffic {
  readonly #unreported = new Map<string, HostCounts>();
  /** What every report about a host repeats. */
  readonly #seen = new Map<string, Pick<HostCounts, 'kind' | 'own'>>();
  /** With the bytes that have been counted so far. */
  readonly #open = new Map<Socket, { to: Endpoint; sent: number; received: number }>();
  #timer?: NodeJS.Timeout;

  constructor(private readonly report: (hosts: HostCounts[]) => void) {}

  judged({ host, port, address, kind, own }: Connection): void {
    const key = hostAndPort({ host, port });
    const known = this.#seen.get(key);
    if (!known && this.#seen.size >= MAX_DESTINATIONS) return;
    const facts = { kind: known?.kind === 'process' ? known.kind : kind, own };
    this.#seen.set(key, facts);
    Object.assign(this.#countsOf({ host, port }), facts, address && { address });
  }

  refused(to: Endpoint): void {
    this.#countsOf(to).refused++;
  }

  connected(to: Endpoint, server: Socket): void {
    this.#countsOf(to).connections++;
    this.#open.set(server, { to, sent: 0, received: 0 });
    server.once('close', () => {
      this.#countBytes(server);
      this.#open.delete(server);
    });
  }

  flush(): void {
    for (const server of this.#open.keys()) this.#countBytes(server);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#unreported.size > 0) this.report([...this.#unreported.values()]);
    this.#unreported.clear();
    if (this.#open.size > 0) this.#flushLater();
  }

  #countBytes(server: Socket): void {
    const counted = this.#open.get(server);
    const { bytesWritten: sent, bytesRead: received } = server;
    if (!counted || (sent === counted.sent && received === counted.received)) return;
    const counts = this.#countsOf(counted.to);
    counts.bytesSent += sent - counted.sent;
    counts.bytesReceived += received - counted.received;
    Object.assign(counted, { sent, received });
  }

  #countsOf(to: Endpoint): HostCounts {
    const key = hostAndPort(to);
    const counts = this.#unreported.get(key) ?? {
      ...to,
      ...this.#seen.get(key),
      connections: 0,
      refused: 0,
      bytesSent: 0,
      bytesReceived: 0,
    };
    if (this.#seen.has(key)) this.#unreported.set(key, counts);
    this.#flushLater();
    return counts;
  }

  #flushLater(): void {
    this.#timer ??= setTimeout(() => this.flush(), REPORT_MS).unref();
  }
}
