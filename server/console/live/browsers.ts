import type { WebSocket } from 'ws';
import type { Actor } from '@/common/permissions';

/** Under the minute after which proxies cut a quiet connection. */
const PING_MS = 25_000;
/** A longer timer would fire at once. A page that is cut off early reconnects. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Every open browser socket, so that a change to someone's access reaches those too. */
export class Browsers {
  readonly #open = new Map<WebSocket, Actor>();
  readonly #changedAt = new Map<string, number>();

  /** The socket ends with the sign-in that opened it. */
  add(socket: WebSocket, actor: Actor, expiresAt?: Date): void {
    const expiry =
      expiresAt && setTimeout(() => socket.terminate(), Math.min(expiresAt.getTime() - Date.now(), MAX_TIMER_MS));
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
        clearTimeout(expiry);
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
