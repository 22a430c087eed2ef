import { EventEmitter } from 'node:events';
import { WebSocket } from 'ws';
import { setRunningTimeout } from '@/guard/running-time';
import { Refusal } from '../../errors';
import { type FromKeeper, fromKeeperSchema, readMessage, type ToKeeper } from '../../protocol/keeper';

/** A keeper this far behind has stopped reading. */
const MAX_BACKLOG_BYTES = 8 * 1024 * 1024;
const ANSWER_MS = 5000;

type TunnelRequest = { type: 'open_port'; port: number } | { type: 'open_shell'; personId: string };
type Answer = number[] | WebSocket | Refusal;
type Events = { closed: [] } & { [Message in FromKeeper as Message['type']]: [message: Message] };
export type ScreenMessage = Extract<FromKeeper, { type: 'screen' }>;

/** The console's end of one keeper's connection. */
export class KeeperLink extends EventEmitter<Events> {
  #lastAskId = 0;
  #watchers = 0;
  readonly #waiting = new Map<number, (answer: Answer) => void>();

  constructor(private readonly socket: WebSocket) {
    super();
    this.setMaxListeners(0);
    socket
      .on('message', (data) => {
        const message = readMessage(fromKeeperSchema, data.toString());
        if (message) (this as EventEmitter).emit(message.type, message);
      })
      .on('error', () => socket.terminate())
      .on('close', () => this.emit('closed'));
    this.on('ports', ({ askId, ports }) => this.#waiting.get(askId)?.(ports))
      .on('refused', ({ askId, reason }) => this.#waiting.get(askId)?.(new Refusal('unavailable', reason)))
      .on('closed', () => {
        for (const settle of this.#waiting.values()) settle(new Refusal('unavailable', 'The session is not running.'));
      });
  }

  get isOpen(): boolean {
    return this.socket.readyState === this.socket.OPEN;
  }

  send(message: ToKeeper): void {
    if (this.socket.bufferedAmount > MAX_BACKLOG_BYTES) this.close();
    else this.socket.send(JSON.stringify(message));
  }

  /** Calls back in step with the output, so that what follows continues from this screen. Never, if the link closes. */
  show(as: 'ansi' | 'text', onScreen: (screen: ScreenMessage) => void): void {
    const askId = ++this.#lastAskId;
    const listener = (screen: ScreenMessage): void => {
      if (screen.askId !== askId) return;
      this.off('screen', listener);
      onScreen(screen);
    };
    this.on('screen', listener).send({ type: 'show', askId, as });
  }

  /** Has the keeper send its output. Returns the undo. */
  watch(): () => void {
    if (++this.#watchers === 1) this.send({ type: 'watched', watched: true });
    return () => {
      if (--this.#watchers === 0) this.send({ type: 'watched', watched: false });
    };
  }

  listPorts(): Promise<number[]> {
    return this.#ask({ type: 'list_ports' }, Array.isArray);
  }

  /** The keeper dials the console, never the other way round. So it is asked for each further connection. */
  openTunnel(request: TunnelRequest): Promise<WebSocket> {
    return this.#ask(request, (answer) => answer instanceof WebSocket);
  }

  acceptTunnel(askId: number, socket: WebSocket): void {
    const settle = this.#waiting.get(askId);
    if (settle) settle(socket);
    else socket.terminate();
  }

  close(): void {
    this.socket.terminate();
  }

  async #ask<Wanted extends Answer>(
    request: TunnelRequest | { type: 'list_ports' },
    isWanted: (answer: Answer) => answer is Wanted,
  ): Promise<Wanted> {
    const askId = ++this.#lastAskId;
    let cancelTimeout = (): void => {};
    const answer = await new Promise<Answer | undefined>((resolve) => {
      this.#waiting.set(askId, resolve);
      cancelTimeout = setRunningTimeout(() => resolve(undefined), ANSWER_MS);
      this.send({ ...request, askId });
    });
    cancelTimeout();
    this.#waiting.delete(askId);
    if (answer && isWanted(answer)) return answer;
    if (answer instanceof Refusal) throw answer;
    throw new Refusal('unavailable', 'The session is not answering. One that began before an upgrade needs a restart.');
  }
}

/** The connected keepers, by session. Emits a session's id when its keeper connects. */
export class KeeperLinks extends EventEmitter<Record<string, [link: KeeperLink]>> {
  readonly #links = new Map<string, KeeperLink>();
  /** For each running session: how many more watchdog rounds its keeper may stay silent. */
  readonly roundsLeft = new Map<string, number>();

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  get(sessionId: string): KeeperLink | undefined {
    return this.#links.get(sessionId);
  }

  add(sessionId: string, link: KeeperLink): void {
    this.#links.get(sessionId)?.close();
    this.#links.set(sessionId, link);
    link.on('closed', () => {
      if (this.#links.get(sessionId) === link) this.#links.delete(sessionId);
    });
    this.emit(sessionId, link);
  }
}
