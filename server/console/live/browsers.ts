import type { WebSocket } from 'ws';
import type { Actor } from '../access/permissions';

/** Under the minute after which proxies cut a quiet connection. */
const PING_MS = 25_000;

/** Every open browser socket, so that a change to someone's access reaches those too. */
export class Browsers {
  readonly #open = new Map<WebSocket, Actor>();

  add(socket: WebSocket, actor: Actor): void {
    let answered = true;
    const pings = setInterval(() => {
      if (answered) socket.ping();
      else socket.terminate();
      answered = false;
    }, PING_MS);
    this.#open.set(socket, actor);
    socket
      .on('pong', () => {
        answered = true;
      })
      .on('error', () => socket.terminate())
      .on('close', () => {
        clearInterval(pings);
        this.#open.delete(socket);
      });
  }

  /** Their pages reconnect, and are judged afresh. */
  disconnect(personId: string): void {
    for (const [socket, actor] of this.#open) if (actor.id === personId) socket.terminate();
  }
}
