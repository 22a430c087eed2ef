// Sends a session's HTTP request on to the host that a key belongs to.
import { readFileSync } from 'node:fs';
import { Agent, type IncomingHttpHeaders, type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';
import { isIP, type Socket } from 'node:net';
import { type Duplex, Readable } from 'node:stream';
import { type ConnectionOptions, connect as connectTls, createSecureContext, rootCertificates } from 'node:tls';
import { attempt } from '@/guard/errors';
import type { Endpoint } from '@/guard/network';
import { destinationOf } from './proxy';

/** They describe one connection, and not the message. */
const HOP_HEADERS = /^(connection|keep-alive|expect|host|proxy-.*|te|trailer|upgrade|http2-settings)$/;
/** Routers forget an idle connection without a word. One that is in use has no limit: a model may think for long. */
const IDLE_MS = 30_000;

export type Dial = (to: Endpoint) => Promise<Socket>;

export interface Outgoing {
  method?: string;
  headers: OutgoingHttpHeaders;
  body: Readable | Buffer;
  /** Ends the request, also once its reply has begun. */
  signal: AbortSignal;
}

/** Keeps connections open between requests, checks certificates, and never follows a redirect. */
export class Forwarder {
  readonly #agents = new Map<string, Agent>();
  #tls?: ConnectionOptions;

  /** `extraCertificates` is a file of the operator's. Nothing that a member can set may decide who is trusted. */
  constructor(
    private readonly dial: Dial,
    private readonly extraCertificates?: string,
    /** In its place, for a key that is the person's own. */
    private readonly ownTls?: () => ConnectionOptions,
  ) {}

  /** Resolves once the reply's headers have come. */
  send(url: URL, { method, headers, body, signal }: Outgoing): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      const { 'transfer-encoding': _chunked, ...whole } = headers;
      const framed = body instanceof Readable ? headers : { ...whole, 'content-length': body.length };
      const outgoing = request({
        ...{ method, signal, agent: this.#agentFor(url), path: `${url.pathname}${url.search}` },
        headers: { ...framed, host: url.host },
      });
      outgoing.on('response', resolve).on('error', reject);
      if (body instanceof Readable) body.pipe(outgoing);
      else outgoing.end(body);
    });
  }

  #agentFor(url: URL): Agent {
    const agent =
      this.#agents.get(url.origin) ??
      Object.assign(new Agent({ keepAlive: true, timeout: IDLE_MS }), {
        createConnection: (_options: unknown, done: (error: Error | null, socket?: Duplex) => void): undefined =>
          void this.#connect(url).then((socket) => done(null, socket), done),
      });
    this.#agents.set(url.origin, agent);
    return agent;
  }

  async #connect(url: URL): Promise<Socket> {
    const to = destinationOf(url);
    const socket = (await this.dial(to)).setNoDelay();
    // An idle connection that the server has closed must leave the pool.
    socket.allowHalfOpen = false;
    if (url.protocol === 'http:') return socket;
    this.#tls ??= this.ownTls?.() ?? { secureContext: createSecureContext({ ca: this.#authorities() }) };
    const { host } = to;
    return connectTls({ socket, host, servername: isIP(host) ? undefined : host, ...this.#tls });
  }

  /** Like Node itself, this goes on without a file that cannot be read. */
  #authorities(): string[] | undefined {
    const file = this.extraCertificates;
    const extra = file && attempt(() => readFileSync(file, 'utf8'));
    return extra ? [...rootCertificates, extra] : undefined;
  }
}

export function endToEnd({ headers }: IncomingMessage): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name)));
}
