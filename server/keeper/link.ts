import { EventEmitter } from 'node:events';
import { connect } from 'node:net';
import { WebSocket } from 'ws';
import {
  type FromKeeper,
  HEARTBEAT_MS,
  KEEPER_HEADERS,
  MAX_MESSAGE_BYTES,
  PROTOCOL_VERSION,
  readMessage,
  type ToKeeper,
  toKeeperSchema,
} from '../protocol/keeper';
import type { Launch } from '../protocol/launch';

const REDIAL_MS = 400;
/** A console this far behind is dialled afresh, and its viewers start from a new snapshot. */
const MAX_BACKLOG_BYTES = MAX_MESSAGE_BYTES;

type Events = { connected: []; disconnected: [] } & { [Message in ToKeeper as Message['type']]: [message: Message] };

/** Messages to and from the console, over the socket last attached. What is sent without one is dropped. */
export class Channel extends EventEmitter<Events> {
  #socket?: WebSocket;

  get isConnected(): boolean {
    return this.#socket !== undefined;
  }

  send(message: FromKeeper): void {
    if (this.#socket && this.#socket.bufferedAmount > MAX_BACKLOG_BYTES) this.#socket.terminate();
    else this.#socket?.send(JSON.stringify(message));
  }

  attach(socket: WebSocket): void {
    socket
      .on('open', () => {
        this.#socket?.terminate();
        this.#socket = socket;
        this.emit('connected');
      })
      .on('message', (data) => {
        const message = readMessage(toKeeperSchema, data.toString());
        if (message) (this as EventEmitter).emit(message.type, message);
      })
      .on('close', () => {
        if (this.#socket && this.#socket !== socket) return;
        this.#socket = undefined;
        this.emit('disconnected');
      });
  }

  close(): void {
    this.#socket?.close();
  }
}

/** The keeper's line to the console. It redials for ever. */
export class Link extends Channel {
  readonly #headers: Record<string, string>;

  constructor(
    private readonly path: string,
    launch: Pick<Launch, 'sessionId' | 'secret'>,
  ) {
    super();
    this.#headers = {
      authorization: `Bearer ${launch.secret}`,
      [KEEPER_HEADERS.session]: launch.sessionId,
      [KEEPER_HEADERS.version]: String(PROTOCOL_VERSION),
    };
    const dial = (): void => this.attach(this.#connect().on('close', () => setTimeout(dial, REDIAL_MS)));
    dial();
    setInterval(() => this.send({ type: 'heartbeat' }), HEARTBEAT_MS);
  }

  /** A further connection that the console has asked for, so that its traffic never delays a verdict or a report. */
  openTunnel(askId: number): WebSocket {
    return this.#connect({ [KEEPER_HEADERS.tunnel]: String(askId) });
  }

  #connect(headers?: Record<string, string>): WebSocket {
    const socket = new WebSocket('ws://console', {
      createConnection: () => connect(this.path),
      headers: { ...this.#headers, ...headers },
      perMessageDeflate: false,
      // Masks protect proxies from browsers. Here they would only cost time.
      generateMask: (mask) => mask.fill(0),
    });
    return socket.on('error', () => socket.terminate());
  }
}
