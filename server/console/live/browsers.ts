import type { WebSocket } from 'ws';
import type { Actor } from '@/common/permissions';

/** Under the minute after which proxies cut a quiet connection. */
const PING_MS = 25_000;
/** A longer timer would fire at once. A page that is cut off early reconnects. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Every open browser socket, so that a change to someone's access reaches those too. */
export class Browsers {
  readonly #open = new Map<() => void, Actor>();
  readonly #changedAt = new Map<string, number>();

  /** The socket ends with the sign-in that opened it. */
  add(socket: WebSocket, actor: Actor, expiresAt?: Date): void {
    const forget = this.track(() => socket.terminate(), actor, expiresAt);
    let answered = true;
    const pings = setInterval(() => {
      if (answered) socket.ping();
      else socket.terminate();
      answered = false;
    }, PING_MS);
    socket
      .on('pong', () => {
        answered = true;
      })
      .on('error', () => socket.terminate())
      .on('close', () => {
        clearInterval(pings);
        forget();
      });
  }

  /** Calls `end` when the sign-in expires or the person's access changes. Returns the undo. */
  track(end: () => void, actor: Actor, expiresAt?: Date): () => void {
    const expiry = expiresAt && setTimeout(end, Math.min(expiresAt.getTime() - Date.now(), MAX_TIMER_MS));
    this.#open.set(end, actor);
    return () => {
      clearTimeout(expiry);
      this.#open.delete(end);
    };
  }

  /** For a socket that was still being opened, which `disconnect` could not reach. */
  changedSince(personId: string, time: number): boolean {
    return (this.#changedAt.get(personId) ?? 0) > time;
  }

  /** Their pages reconnect, and are judged afresh. */
  disconnect(personId: string): void {
    this.#changedAt.set(personId, performance.now());
    for (const [end, actor] of this.#open) if (actor.id === personId) end();
  }
}
