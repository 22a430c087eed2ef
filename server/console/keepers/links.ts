import { EventEmitter } from 'node:events';
import type { WebSocket } from 'ws';
import { type FromKeeper, fromKeeperSchema, readMessage, type ToKeeper } from '../../protocol/keeper';

/** A keeper this far behind has stopped reading. */
const MAX_BACKLOG_BYTES = 8 * 1024 * 1024;

type Events = { closed: [] } & { [Message in FromKeeper as Message['type']]: [message: Message] };
export type ScreenMessage = Extract<FromKeeper, { type: 'screen' }>;

/** The console's end of one keeper's connection. */
export class KeeperLink extends EventEmitter<Events> {
  #lastAskId = 0;
  #watchers = 0;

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

  close(): void {
    this.socket.terminate();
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
