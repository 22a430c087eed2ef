import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { Readable } from 'node:stream';
import { messageOf } from '@/guard/errors';
import { STAND_IN_HEADER } from '../../workspace/git-environment';
import { type Dial, endToEnd, Forwarder, type Outgoing } from '../forwarder';
import { KeyHider } from '../hide-keys';
import { type ApiWarden, carryApiRequest } from './api';
import type { Exchange } from './exchange';
import { LfsTransfers } from './lfs';
import { type GitListener, httpServer } from './listener';
import { carryPush, type PushWarden } from './push';
import { MalformedPush } from './receive-pack';
import { refuse, returnReply } from './replies';
import { Forbidden, type GitHost, type Target, targetOfGh, targetOfGit } from './targets';
import { gitTls } from './trust';
import { Upload } from './upload';

const NO_BODY = Buffer.alloc(0);
/** Without `accept-encoding` every answer can be read. An override would change what was judged. */
const NOT_SENT = new RegExp(`^(${STAND_IN_HEADER}|authorization|accept-encoding|x-(http-)?method(-override)?)$`);

/** Decides what may change on the git host. */
export type GitWarden = PushWarden & ApiWarden;

export interface GitGatewayOptions {
  token?: string;
  /** Those of the sandbox's programs. */
  variables: Record<string, string>;
  dial: Dial;
  warden: GitWarden;
}

/** Stands between a sandbox and the project's git host. It holds the token, and adds it for that host alone. */
export class GitGateway {
  readonly #forwarder: Forwarder;
  readonly #lfs = new LfsTransfers();
  readonly #forGh = httpServer();
  readonly #host: GitHost;

  constructor(
    private readonly listener: GitListener,
    private readonly options: GitGatewayOptions,
  ) {
    this.#host = { address: listener.address, route: listener.route, token: options.token };
    this.#forwarder = new Forwarder(options.dial, undefined, () => gitTls(options.variables));
    listener.server.on('request', (request, response) => this.#take(request, response, targetOfGit));
    this.#forGh.on('request', (request, response) => this.#take(request, response, targetOfGh));
  }

  /** It counts from the next request on. */
  setToken(token: string | undefined): void {
    this.#host.token = token;
  }

  /** Takes a connection to the socket that gh has as its `http_unix_socket`. */
  serveGh(client: Socket): void {
    this.#forGh.emit('connection', client);
  }

  close(): void {
    this.listener.server.close().closeAllConnections();
  }

  #take(request: IncomingMessage, response: ServerResponse, targetOf: typeof targetOfGit): void {
    const upload = new Upload(request);
    const carry = async (): Promise<void> => {
      const target = targetOf(request, this.#host);
      await this.#carry(this.#exchange(request, response, upload, target), target);
    };
    carry()
      .catch(async (error: unknown) => {
        if (response.headersSent) throw error;
        await upload.discard();
        const status = error instanceof Forbidden ? 403 : error instanceof MalformedPush ? 400 : 502;
        refuse(response, status, `agent-guard: ${messageOf(error)}`);
      })
      .finally(() => upload.close())
      .catch(() => response.destroy());
  }

  async #carry(exchange: Exchange, { isGitHost, inSandbox }: Target): Promise<void> {
    const { method, url, response } = exchange;
    const { warden } = this.options;
    const isPostTo = (end: string): boolean => method === 'POST' && url.pathname.endsWith(end);
    const isFetch =
      isPostTo('/git-upload-pack') && response.req.headers['content-type'] === 'application/x-git-upload-pack-request';
    if (!isGitHost || method === 'GET' || method === 'HEAD' || isFetch || this.#lfs.isTransfer(exchange))
      return exchange.answer(await exchange.forward());
    if (isPostTo('/git-receive-pack')) return carryPush(exchange, warden);
    if (isPostTo('/info/lfs/objects/batch')) return this.#lfs.carryBatch(exchange, inSandbox);
    return carryApiRequest(exchange, warden);
  }

  #exchange(request: IncomingMessage, response: ServerResponse, upload: Upload, target: Target): Exchange {
    const { url, secrets } = target;
    const method = String(request.method);
    const hider = new KeyHider(secrets);
    const gone = new AbortController();
    response.on('close', () => response.writableFinished || gone.abort());
    const { signal } = gone;
    const forward = (): Promise<IncomingMessage> => {
      const headers = Object.fromEntries(Object.entries(endToEnd(request)).filter(([name]) => !NOT_SENT.test(name)));
      if (request.headers['transfer-encoding']) headers['transfer-encoding'] = 'chunked';
      const hasBody = headers['transfer-encoding'] || headers['content-length'];
      const body = hasBody ? Readable.from(upload.replay(), { objectMode: false }) : NO_BODY;
      if (body instanceof Readable) body.on('error', () => gone.abort());
      return this.#send(url, target, { method, headers, body, signal });
    };
    return {
      ...{ method, url, upload, response, signal, forward },
      get: (other) =>
        this.#send(other, target, { headers: { 'user-agent': 'git/agent-guard' }, body: NO_BODY, signal }),
      answer: (reply, body) => returnReply(reply, response, hider, body),
      holdsToken: (text) => hider.text(text) !== text,
    };
  }

  /** A redirect goes back to the client. If that asks again, it gets the token only for the git host. */
  async #send(url: URL, { authorization, secrets, inSandbox }: Target, outgoing: Outgoing): Promise<IncomingMessage> {
    const headers = { ...outgoing.headers, ...(authorization && { authorization }) };
    const reply = await this.#forwarder.send(url, { ...outgoing, headers }).catch((error) => {
      throw new Error(`${url.host} cannot be reached: ${messageOf(error) || error.code}`);
    });
    if (reply.statusCode === 401 && secrets.length > 0) {
      reply.resume();
      throw new Forbidden(`${url.host} refused the git token. A new one in Settings → Account takes effect at once.`);
    }
    const location = reply.headers.location && URL.parse(reply.headers.location, url.href);
    if (location) reply.headers.location = inSandbox(location.href);
    return reply;
  }
}
