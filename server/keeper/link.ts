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

/** The keeper's line to the console. It redials for ever, and drops what is sent meanwhile. */
export class Link extends EventEmitter<Events> {
  #socket?: WebSocket;

  constructor(path: string, launch: Pick<Launch, 'sessionId' | 'secret'>) {
    super();
    this.#dial(path, {
      authorization: `Bearer ${launch.secret}`,
      [KEEPER_HEADERS.session]: launch.sessionId,
      [KEEPER_HEADERS.version]: String(PROTOCOL_VERSION),
    });
    setInterval(() => this.send({ type: 'heartbeat' }), HEARTBEAT_MS);
  }

  get isConnected(): boolean {
    return this.#socket !== undefined;
  }

  send(message: FromKeeper): void {
    if (this.#socket && this.#socket.bufferedAmount > MAX_BACKLOG_BYTES) this.#socket.terminate();
    else this.#socket?.send(JSON.stringify(message));
  }

  #dial(path: string, headers: Record<string, string>): void {
    const socket = new WebSocket('ws://console', {
      createConnection: () => connect(path),
      headers,
      perMessageDeflate: false,
    });
    socket
      .on('open', () => {
        this.#socket = socket;
        this.emit('connected');
      })
      .on('message', (data) => {
        const message = readMessage(toKeeperSchema, data.toString());
        if (message) (this as EventEmitter).emit(message.type, message);
      })
      .on('error', () => socket.terminate())
      .on('close', () => {
        this.#socket = undefined;
        this.emit('disconnected');
        setTimeout(() => this.#dial(path, headers), REDIAL_MS);
      });
  }
}
