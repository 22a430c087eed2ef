import type { WebSocket } from 'ws';
import type { Actor } from '../access/permissions';

/** Under the minute after which proxies cut a quiet connection. */
const PING_MS = 25_000;

/** Every open browser socket, so that a change to someone's access reaches those too. */
export class Browsers {
  readonly #open = new Map<WebSocket, Actor>();
  readonly #changedAt = new Map<string, number>();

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

  /** For a socket that was still being opened, which `disconnect` could not reach. */
  changedSince(personId: string, time: number): boolean {
    return (this.#changedAt.get(personId) ?? 0) > time;
  }

  /** Their pages reconnect, and are judged afresh. */
  disconnect(personId: string): void {
    this.#changedAt.set(personId, performance.now());
    for (const [socket, actor] of this.#open) if (actor.id === personId) socket.terminate();
  }
}
