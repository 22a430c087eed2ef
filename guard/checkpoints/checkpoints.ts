import { relative } from 'node:path';
import { CHECKPOINT_LIMITS, type LeftOut, REBUILDABLE_FOLDERS } from '@/common/checkpoints';
import { attempt } from '../errors';
import { BUFFER_BYTES } from './chunks';
import { Repositories, type RunGit } from './git';
import { LeftOutFolders } from './left-out';
import { FileLock } from './lock';
import { fromText, statOf } from './paths';
import { Quota, type QuotaOptions } from './quota';
import { Scan, type ScanParts } from './scan';
import { type Checkpoint, Store } from './store';
import { type Suspects, Watcher } from './watcher';

/** Up to this many paths, a full scan takes only a few hundredths of a second. */
const SMALL_CHECKOUT = 4000;
const MIN_SCAN_GAP_MS = 30_000;
const EVERYTHING: Suspects = { paths: [''], folders: [] };

export interface CheckpointOptions extends Partial<QuotaOptions> {
  /** The checkout. */
  root: string;
  /** The store. */
  folder: string;
  git: RunGit;
  /** For a process that stays. Without a watcher, each save is a full scan. */
  watch: boolean;
  leaveOut?: readonly string[];
  /** A folder of the guard's own, which may lie within the checkout. */
  ownFolder?: string;
  onSaved?(checkpoint: Checkpoint, leftOut: LeftOut[]): void;
}

interface SaveOptions {
  /** Also finds what the watcher is not told of, such as a write through `mmap`. */
  full?: boolean;
  signal?: AbortSignal;
}

/** Saves one checkout. */
export class Checkpoints {
  readonly root: string;
  readonly store: Store;
  /** A writer holds it. */
  readonly lock: FileLock;
  readonly quota: Quota;
  readonly repositories: Repositories;
  readonly #parts: ScanParts;
  #latest?: Checkpoint;
  /** The last full scan. */
  #scan = { paths: Infinity, endedAt: 0, tookMs: 0 };
  #measuredAt = -Infinity;

  constructor(private readonly options: CheckpointOptions) {
    const { root, folder, git, ownFolder, quotaMb = CHECKPOINT_LIMITS.quotaMb } = options;
    this.root = root;
    this.store = new Store(folder);
    this.lock = new FileLock(`${folder}/lock`);
    this.quota = new Quota(this.store, { ...options, quotaMb });
    this.repositories = new Repositories(root, git);
    this.#parts = {
      root,
      store: this.store,
      quota: this.quota,
      leftOut: new LeftOutFolders(root, this.repositories, options.leaveOut ?? REBUILDABLE_FOLDERS),
      watcher: options.watch ? new Watcher(root) : undefined,
      buffer: Buffer.allocUnsafe(BUFFER_BYTES),
      ownFolder: ownFolder && fromText(relative(root, ownFolder)),
    };
  }

  get isSmall(): boolean {
    return this.#scan.paths <= SMALL_CHECKOUT;
  }

  /** For a caller that hears of no turns: whether a full scan would now take under a hundredth of the time. */
  get isDueForScan(): boolean {
    return performance.now() - this.#scan.endedAt > Math.max(MIN_SCAN_GAP_MS, 100 * this.#scan.tookMs);
  }

  /** The checkpoint that holds the checkout as it stands: a new one only if something changed. */
  save(options: SaveOptions = {}): Promise<Checkpoint> {
    return this.lock.hold(() => this.saveLocked(options));
  }

  async saveLocked({ full, signal }: SaveOptions): Promise<Checkpoint> {
    const { store } = this;
    const { watcher } = this.#parts;
    const taken = (await watcher?.take()) ?? EVERYTHING;
    const suspects = full ? EVERYTHING : taken;
    if (this.#latest && suspects.paths.length + suspects.folders.length === 0) return this.#latest;
    try {
      await this.#makeRoom();
      // The list of folders to leave out may differ from that of the last process to save.
      const scan = new Scan(this.#parts, !this.#latest && this.options.watch, signal);
      const begun = performance.now();
      store.begin();
      await scan.run(suspects);
      const checkpoint = store.seal();
      store.commit();
      if (suspects.paths.includes(''))
        this.#scan = { paths: scan.examined, endedAt: performance.now(), tookMs: performance.now() - begun };
      if (checkpoint.id !== this.#latest?.id) this.options.onSaved?.(checkpoint, store.entries.leftOut());
      this.#latest = checkpoint;
      return checkpoint;
    } catch (error) {
      store.rollBack();
      watcher?.putBack(taken);
      throw error;
    }
  }

  /** Whether a file may have been deleted or emptied since the last save. It reads no file, so it is quick. */
  async mayHaveLostFiles(): Promise<boolean> {
    const { paths, folders } = (await this.#parts.watcher?.peek()) ?? EVERYTHING;
    if (this.lock.isHeld || folders.length > 0 || paths.length > 100) return true;
    return paths.some((path) => {
      const stats = attempt(() => statOf(this.root, path));
      if (stats?.isFile() && stats.size > 0) return false;
      return path === '' || this.store.entries.current(path) !== undefined;
    });
  }

  async close(): Promise<void> {
    await this.lock.close();
    this.#parts.watcher?.close();
    this.store.close();
  }

  /** Measuring takes longer than a small save, so it waits until there is something to find. */
  async #makeRoom(): Promise<void> {
    const { addedBytes } = this.store.contents;
    if (addedBytes - this.#measuredAt < 64 * 1024 && !this.quota.isFull) return;
    await this.quota.makeRoom();
    this.#measuredAt = addedBytes;
  }
}
