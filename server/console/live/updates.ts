import type { WebSocket } from 'ws';
import { type Actor, can } from '@/common/permissions';
import type { QueryKey } from '@/common/query-keys';

/** The first change goes out at once; more within this time go together. */
const GATHER_MS = 100;
const MAX_BACKLOG_BYTES = 1024 * 1024;

interface Listener {
  actor: Actor;
  socket: WebSocket;
  pending: Set<string>;
  timer?: NodeJS.Timeout;
}

/** Tells open pages what to fetch again. */
export class LiveUpdates {
  readonly #listeners = new Set<Listener>();

  listen(socket: WebSocket, actor: Actor): void {
    const listener: Listener = { actor, socket, pending: new Set() };
    this.#listeners.add(listener);
    socket.on('close', () => {
      clearTimeout(listener.timer);
      this.#listeners.delete(listener);
    });
  }

  /** Call it after the transaction. With `personId`, only that person and the owners hear. */
  publish(keys: QueryKey[], personId?: string): void {
    for (const listener of this.#listeners) {
      if (personId && !can(listener.actor, 'session.read', { personId })) continue;
      for (const key of keys) listener.pending.add(JSON.stringify(key));
      // Not at once, or the second of two calls in a row would wait its turn and cause a second fetch.
      listener.timer ??= setTimeout(() => this.#flush(listener));
    }
  }

  #flush(listener: Listener): void {
    const { socket, pending } = listener;
    listener.timer = undefined;
    if (pending.size === 0) return;
    if (socket.bufferedAmount > MAX_BACKLOG_BYTES) socket.terminate();
    else socket.send(`[${[...pending].join(',')}]`);
    pending.clear();
    listener.timer = setTimeout(() => this.#flush(listener), GATHER_MS);
  }
}
