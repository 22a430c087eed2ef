import type { Socket } from 'node:dgram';
import { hostname } from 'node:os';
import { type Answer, decode, encode, RECURSION_AVAILABLE, RECURSION_DESIRED } from 'dns-packet';
import { isAddress, isLoopback, normalizeHost } from '@/guard/network';

/** 198.19.0.0/16 is set aside for benchmarks, so no real server has one of these addresses. */
const PREFIX = '198.19.';
/** Some programs take an address that ends in 0 or 255 for a network's. */
const PER_BLOCK = 254;
const MAX_NAMES = 256 * PER_BLOCK;
const NO_SUCH_NAME = 3;
const TTL_SECONDS = 60;

/** In a session, these mean the session itself. */
export function isOwnLoopback(host: string): boolean {
  return isLoopback(host) || host === hostname().toLowerCase();
}

/**
 * Gives each name an address of its own, so that a connection tells which name it was meant for.
 * Nothing is looked up, so a question cannot carry anything out.
 */
export class Names {
  readonly #addresses = new Map<string, string>();
  readonly #names = new Map<string, string>();
  #given = 0;

  addressOf(name: string): string {
    if (isOwnLoopback(name)) return '127.0.0.1';
    const known = this.#addresses.get(name);
    if (known) return known;
    // When they run out, the oldest is used again.
    const number = this.#given++ % MAX_NAMES;
    const address = `${PREFIX}${Math.floor(number / PER_BLOCK)}.${(number % PER_BLOCK) + 1}`;
    this.#addresses.delete(this.#names.get(address) ?? '');
    this.#addresses.set(name, address);
    this.#names.set(address, name);
    return address;
  }

  /** What a connection to this address is for: a name, or the address itself. Nothing, if it is one of ours but unused. */
  hostAt(address: string): string | undefined {
    return address.startsWith(PREFIX) ? this.#names.get(address) : address;
  }

  serve(socket: Socket): void {
    socket.on('message', (query, { port, address }) => {
      try {
        socket.send(this.answer(query), port, address, () => {});
      } catch {
        // It was not DNS.
      }
    });
  }

  /** Only A records exist. */
  answer(query: Buffer): Buffer {
    const { id, questions: [question] = [] } = decode(query);
    const name = normalizeHost(question?.name ?? '');
    const exists = name && !isAddress(name) && !/\.(in-addr|ip6)\.arpa$/.test(name);
    const answers: Answer[] =
      exists && question?.type === 'A'
        ? [{ type: 'A', name: question.name, ttl: TTL_SECONDS, data: this.addressOf(name) }]
        : [];
    const flags = RECURSION_DESIRED | RECURSION_AVAILABLE | (exists ? 0 : NO_SUCH_NAME);
    return encode({ type: 'response', id, flags, questions: question && [question], answers });
  }
}
