import { type FSWatcher, readFileSync, watch } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { foldersAbove, fromText, isWithinAny, join, nameOf, onDisk } from './paths';

/** A folder with this many events is listed instead, so that a busy log costs nothing more. */
const NOISY_EVENTS = 256;

/** Where a checkout may differ from its last checkpoint. */
export interface Suspects {
  /** With everything below them. */
  paths: string[];
  /** Only what is directly in them. */
  folders: string[];
}

// Node does not report that inotify's queue overflowed. But it empties the queue in one go, so a burst that comes near
// the queue's length shows it. All of a process's watchers share that queue.
const watchers = new Set<Watcher>();
let burst = 0;
let burstLimit: number | undefined;

function countEvent(): void {
  burstLimit ??= Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8')) / 2;
  if (burst++ === 0) setImmediate(() => (burst = 0));
  if (burst === Math.ceil(burstLimit)) for (const watcher of watchers) watcher.reset();
}

/** Names the paths that changed. It starts by suspecting everything, and watches each folder that it is then shown. */
export class Watcher {
  readonly #watches = new Map<string, FSWatcher & { events?: number }>();
  readonly #heard = new Set<FSWatcher & { events?: number }>();
  #paths = new Set(['']);
  #folders = new Set<string>();

  constructor(private readonly root: string) {
    watchers.add(this);
  }

  /** Call it before listing the folder, so that nothing falls between the two. */
  watch(folder: string): void {
    if (this.#watches.has(folder)) return;
    const ownName = folder ? nameOf(folder) : fromText(basename(this.root));
    try {
      // Without its final slash, since Node reports an event on the folder itself under the last part of this path.
      const target = folder ? onDisk(this.root, folder) : this.root;
      const handle = watch(target, { encoding: 'latin1', persistent: false }, (_event, name) => {
        this.#paths.add(name && name !== ownName ? join(folder, name) : folder);
        this.#count(folder);
        countEvent();
      });
      this.#watches.set(
        folder,
        handle.on('error', () => this.reset()),
      );
    } catch {
      // The account is out of watches, or the folder has gone.
      this.#folders.add(folder);
    }
  }

  /** What has changed up to this moment. The kernel queues an event as it happens, so one full turn hears them all. */
  async peek(): Promise<Suspects> {
    await nextTurn();
    await nextTurn();
    const paths = [...this.#paths].filter((path) => !foldersAbove(path).some((folder) => this.#paths.has(folder)));
    return { paths, folders: [...this.#folders].filter((folder) => !isWithinAny(folder, this.#paths)) };
  }

  async take(): Promise<Suspects> {
    const { paths, folders } = await this.peek();
    // A watch follows its folder through a move, so one at a changed path may be on something else by now.
    const stale = new Set(paths.filter((path) => this.#watches.has(path)));
    this.#paths = new Set();
    this.#folders = new Set();
    for (const handle of this.#heard) handle.events = 0;
    this.#heard.clear();
    if (stale.size > 0)
      for (const folder of this.#watches.keys()) if (isWithinAny(folder, stale)) this.#unwatch(folder);
    return { paths, folders };
  }

  /** For a save that failed. */
  putBack({ paths, folders }: Suspects): void {
    for (const path of paths) this.#paths.add(path);
    for (const folder of folders) this.#folders.add(folder);
  }

  reset(): void {
    for (const handle of this.#watches.values()) handle.close();
    this.#watches.clear();
    this.#paths = new Set(['']);
  }

  close(): void {
    this.reset();
    watchers.delete(this);
  }

  #count(folder: string): void {
    const handle = this.#watches.get(folder);
    if (!handle) return;
    handle.events = (handle.events ?? 0) + 1;
    this.#heard.add(handle);
    if (handle.events !== NOISY_EVENTS) return;
    // After the burst, which must be counted whole.
    setImmediate(() => {
      this.#unwatch(folder);
      this.#folders.add(folder);
    });
  }

  #unwatch(folder: string): void {
    this.#watches.get(folder)?.close();
    this.#watches.delete(folder);
  }
}
