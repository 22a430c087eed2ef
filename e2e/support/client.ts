import { setTimeout } from 'node:timers/promises';
import { WebSocket } from 'ws';
import type { InboxItem } from '@/server/console/inbox/schemas';
import type { SessionEvent, SessionView } from '@/server/console/sessions/schemas';

export interface Reply {
  status: number;
  body: any;
  headers: Headers;
}

/** Polls until `look` gives something truthy, and returns it. */
export async function eventually<Found>(
  what: string,
  look: () => Promise<Found>,
  timeoutMs = 45_000,
): Promise<NonNullable<Exclude<Found, false>>> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const found = await look();
    if (found) return found as NonNullable<Exclude<Found, false>>;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await setTimeout(100);
  }
}

/** One caller of the API. `get`, `post` and `put` throw unless the reply is a success. */
export class Client {
  id = '';
  name = '';
  email = '';
  password = '';

  constructor(
    readonly url: string,
    readonly headers: Record<string, string> = {},
  ) {}

  async request(method: string, path: string, body?: unknown, headers: Record<string, string> = {}): Promise<Reply> {
    const response = await fetch(`${this.url}${path}`, {
      method,
      redirect: 'manual',
      headers: { origin: this.url, 'content-type': 'application/json', ...this.headers, ...headers },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const cookies = response.headers.getSetCookie();
    if (cookies.length > 0) this.headers.cookie = cookies.map((cookie) => cookie.split(';')[0]).join('; ');
    const isJson = response.headers.get('content-type')?.includes('application/json');
    return {
      status: response.status,
      body: await (isJson ? response.json() : response.text()),
      headers: response.headers,
    };
  }

  get = (path: string): Promise<any> => this.#succeed('GET', path);
  post = (path: string, body: unknown = {}): Promise<any> => this.#succeed('POST', path, body);
  put = (path: string, body: unknown): Promise<any> => this.#succeed('PUT', path, body);

  socket(path: string, headers: Record<string, string> = {}): WebSocket {
    return new WebSocket(`${this.url.replace('http', 'ws')}${path}`, {
      headers: { origin: this.url, ...this.headers, ...headers },
    });
  }

  async inbox(view = 'open'): Promise<InboxItem[]> {
    return (await this.get(`/api/inbox?view=${view}`)).items;
  }

  /** A guarded shell unless `agent` says otherwise. */
  async launch(options: { projectId: string; [option: string]: unknown }): Promise<SessionHandle> {
    return new SessionHandle(this, (await this.post('/api/sessions', { agent: 'shell', ...options })).id);
  }

  async #succeed(method: string, path: string, body?: unknown): Promise<any> {
    const reply = await this.request(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
}

export class SessionHandle {
  readonly path: string;

  constructor(
    readonly client: Client,
    readonly id: string,
  ) {
    this.path = `/api/sessions/${id}`;
  }

  view(): Promise<SessionView> {
    return this.client.get(this.path);
  }

  async screen(): Promise<string> {
    return (await this.client.get(`${this.path}/screen`)).text;
  }

  /** All of them, oldest first. */
  async events<Type extends SessionEvent['type']>(...types: Type[]): Promise<Extract<SessionEvent, { type: Type }>[]> {
    const events = [];
    for (let cursor: string | null = ''; cursor !== null; ) {
      const page = await this.client.get(
        `${this.path}/events?limit=500&types=${types.join(',')}${cursor && `&cursor=${cursor}`}`,
      );
      events.push(...page.items);
      cursor = page.next;
    }
    return events.reverse();
  }

  waitForState(state: SessionView['state']): Promise<unknown> {
    return this.#waitFor(`the state ${state}`, async () => (await this.view()).state === state);
  }

  waitForScreen(pattern: string | RegExp): Promise<string> {
    return this.#waitFor(`${pattern} on the screen`, async () => {
      const text = await this.screen();
      return (typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text)) && text;
    });
  }

  waitForRequest(): Promise<Extract<InboxItem, { kind: 'approval' }>> {
    return this.#waitFor('a request', async () =>
      (await this.client.inbox()).filter((item) => item.kind === 'approval').find((item) => item.sessionId === this.id),
    );
  }

  /** Until the mock model has had the result of the task's last step. */
  waitForTask(task: { finished: Promise<void> }): Promise<unknown> {
    return this.#waitFor('the task to finish', () =>
      Promise.race([task.finished.then(() => true), setTimeout(100, false)]),
    );
  }

  /** Types into the terminal. End a line with `\r`. */
  async type(data: string): Promise<void> {
    const socket = this.client.socket(`${this.path}/terminal`);
    await new Promise((resolve, reject) => socket.once('message', resolve).once('error', reject));
    socket.send(JSON.stringify({ type: 'input', data }));
    socket.close();
    await new Promise((resolve) => socket.once('close', resolve));
  }

  #waitFor<Found>(what: string, look: () => Promise<Found>): Promise<NonNullable<Exclude<Found, false>>> {
    return eventually(what, look).catch(async (error) => {
      const { state, doingNow } = await this.view();
      throw new Error(`${error.message}\nThe session is ${state}: ${doingNow.text}\n${await this.screen()}`);
    });
  }
}
