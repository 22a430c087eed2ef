import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { Transform } from 'node:stream';
import { PROVIDER_IDS, PROVIDERS, type ProviderId } from '@/common/model-providers';
import { attempt, messageOf } from '@/guard/errors';
import { fieldsOf, textOf, tryJson } from '@/guard/json';
import type { KeyOwner, ModelRoute, ModelRoutes, ModelUsage } from '../../protocol/models';
import { endToEnd, type Forwarder } from '../forwarder';
import { KeyHider } from '../hide-keys';
import { askingForUsage, withoutUsageEvent } from './chat-usage';
import { type Addressed, baseUrlOf, findStandIns, localPathOf, secretsOf, withRealKey } from './keys';
import { Meter } from './meter';
import { ModelRefusal, sendRefusal } from './refusal';
import { isSuccess, relayReply, watching } from './reply';
import { usageFormatAt } from './usage-formats';

const MAX_CONNECTIONS = 512;
/** The most that any of the providers takes in one prompt. Uploads are streamed, and have no limit. */
const MAX_PROMPT_MB = 100;

export interface ModelGatewayParts {
  /** By the variable that holds each in the session. */
  standIns: Record<string, string>;
  forwarderFor(keyOwner: KeyOwner): Forwarder;
  /**
   * Awaited before each request that could cost money. Here a budget can make it wait, or throw a `ModelRefusal`.
   * `signal` aborts when the client stops waiting.
   */
  admit?(request: { provider: ProviderId; keyOwner: KeyOwner }, signal: AbortSignal): Promise<void>;
  /** Called once for each request that the provider may bill. */
  onUsage(usage: ModelUsage): void;
}

/** A request that holds a stand-in, on its way to the provider. */
interface Exchange extends Addressed {
  provider: ProviderId;
  route: ModelRoute;
  incoming: IncomingMessage;
  response: ServerResponse;
  signal: AbortSignal;
}

export function modelServer(): Server {
  // A client that reuses a connection just as it is closed sees a failed request, so only clients close them.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 });
  server.maxConnections = MAX_CONNECTIONS;
  return server;
}

/** The session's way to its models. It adds the real key to each request, and counts the tokens of each reply. */
export class ModelGateway {
  /** Replaced when a stored key changes. */
  routes: ModelRoutes = {};
  /** For each request that is being metered, what reports its usage. */
  readonly #unreported = new Set<() => void>();

  constructor(private readonly parts: ModelGatewayParts) {}

  serve(server: Server): void {
    server.on('request', (incoming, response) => {
      this.#answer(incoming, response).catch((error: unknown) => {
        if (response.headersSent) response.destroy();
        else sendRefusal(response, error instanceof ModelRefusal ? error : new ModelRefusal(500, messageOf(error)));
      });
    });
  }

  /** When the session ends, reports what the replies that are still coming have used so far. */
  flush(): void {
    for (const report of this.#unreported) report();
  }

  async #answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    // A WebSocket could not be metered. On this status Codex turns to plain requests at once.
    if (incoming.headers.upgrade?.toLowerCase() === 'websocket')
      throw new ModelRefusal(426, 'The gateway carries no WebSockets to a model.');
    const request = { url: new URL(incoming.url ?? '', 'http://gateway'), headers: endToEnd(incoming) };
    const provider = PROVIDER_IDS.find((id) => request.url.pathname.startsWith(`${localPathOf(id)}/`));
    if (!provider) throw new ModelRefusal(404, 'No model has this base URL.');
    const offers = findStandIns(provider, this.parts.standIns, request);
    if (offers.length === 0) {
      const [variable] = Object.keys(PROVIDERS[provider].keys);
      throw new ModelRefusal(401, `This address takes only the key that this session has, as in $${variable}.`);
    }
    if (incoming.method === 'POST')
      await this.parts.admit?.({ provider, keyOwner: this.#routeOf(provider).keyOwner }, gone.signal);
    gone.signal.throwIfAborted();
    const route = this.#routeOf(provider);
    const { url, headers } = withRealKey(provider, route, offers, request);
    // A server may hold a stream back to compress it.
    headers['accept-encoding'] = 'identity';
    await this.#forward({ provider, route, url, headers, incoming, response, signal: gone.signal });
  }

  #routeOf(provider: ProviderId): ModelRoute {
    const route = this.routes[provider];
    if (route) return route;
    throw new ModelRefusal(401, `No ${PROVIDERS[provider].name} key is stored for this session any more.`);
  }

  async #forward(exchange: Exchange): Promise<void> {
    const { provider, route, url, incoming, signal } = exchange;
    const path = (attempt(() => decodeURIComponent(url.pathname)) ?? url.pathname).replace(/\/+$/, '');
    const format = incoming.method === 'POST' ? usageFormatAt(path) : undefined;
    if (!format) return this.#relay(exchange, await this.#send(exchange, incoming), []);

    const body = await readPrompt(incoming);
    const changed = askingForUsage(path, body);
    const meter = new Meter(format);
    const report = (): void => {
      if (!this.#unreported.delete(report)) return;
      const { model = requestedModel(path, body), ...counts } = meter.measured;
      this.parts.onUsage({ provider, model: model, keyOwner: route.keyOwner, ...counts });
    };
    this.#unreported.add(report);
    try {
      const reply = await this.#send(exchange, changed ?? body).catch((error: unknown) => {
        // A provider may finish, and bill, a request that the client gave up on.
        if (!signal.aborted) this.#unreported.delete(report);
        throw error;
      });
      if (!isSuccess(reply)) this.#unreported.delete(report);
      const steps = [watching((chunk) => meter.add(chunk)), ...(changed ? [withoutUsageEvent()] : [])];
      await this.#relay(exchange, reply, steps);
    } finally {
      report();
    }
  }

  async #send(exchange: Exchange, body: IncomingMessage | Buffer): Promise<IncomingMessage> {
    const { provider, route, url, headers, incoming, signal } = exchange;
    try {
      return await this.parts
        .forwarderFor(route.keyOwner)
        .send(url, { method: incoming.method, headers, body, signal });
    } catch (error) {
      const reason = new KeyHider(secretsOf(provider, route)).text(messageOf(error));
      throw new ModelRefusal(502, `The model could not be reached. ${reason}`);
    }
  }

  #relay(exchange: Exchange, reply: IncomingMessage, steps: Transform[]): Promise<void> {
    const { provider, route, response } = exchange;
    const location = reply.headers.location && relocated(reply.headers.location, exchange);
    return relayReply(reply, response, { secrets: secretsOf(provider, route), steps, location });
  }
}

/** The client follows a redirect itself, and has only the stand-in. One within the base URL leads back here. */
function relocated(location: string, { provider, route, url }: Exchange): string | undefined {
  const [base, target] = [baseUrlOf(provider, route), URL.parse(location, url.origin + url.pathname)];
  const basePath = base.pathname.replace(/\/$/, '');
  if (target?.origin !== base.origin || !target.pathname.startsWith(`${basePath}/`)) return target?.href;
  return localPathOf(provider) + target.pathname.slice(basePath.length) + target.search;
}

async function readPrompt(incoming: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    length += chunk.length;
    if (length > MAX_PROMPT_MB * 1e6) throw new ModelRefusal(413, `A prompt can be ${MAX_PROMPT_MB} MB at most.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** For a reply that names no model. Gemini has it in the path. */
function requestedModel(path: string, body: Buffer): string {
  return /\/models\/([^/:]+):/.exec(path)?.[1] ?? textOf(fieldsOf(tryJson(body.toString())).model) ?? 'unknown';
}
