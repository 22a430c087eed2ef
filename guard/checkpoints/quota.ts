import { statfsSync } from 'node:fs';
import { Pace } from './pace';
import type { Store } from './store';

const MB = 1024 * 1024;
/** Checkpoints never take the last of a disk: this much of it, or of a small one, this share. */
const SPARED = { bytes: 500 * MB, share: 0.05 };
/** Thinning goes down to this share of the quota, so that it is seldom needed. */
const THIN_TO = 0.8;

export interface QuotaOptions {
  quotaMb: number;
  /** The checkpoints that must stay, such as those of running calls. */
  inUse?(): string[];
  onRemoved?(ids: string[]): void;
}

/** Keeps a store within its quota, and off the last of the disk. */
export class Quota {
  readonly bytes: number;
  /** The checkpoints that a restore is reading. */
  pinned: string[] = [];
  /** Even with its old checkpoints gone. Changed files are then left out. */
  isFull = false;

  constructor(
    private readonly store: Store,
    private readonly options: QuotaOptions,
  ) {
    this.bytes = options.quotaMb * MB;
  }

  /** Large files may take half of the quota, which leaves the rest for history. */
  fitsLargeFile(size: number, replacedSize: number): boolean {
    return this.store.entries.largeBytes() - replacedSize + size <= this.bytes / 2 && size < this.#diskRoom();
  }

  /** Removes old checkpoints if the store is over its quota. Throws if the disk is full. */
  async makeRoom(): Promise<void> {
    const { store, options } = this;
    if (this.#diskRoom() <= 0) throw new Error('The disk is full.');
    this.isFull = store.usedBytes() > this.bytes;
    if (!this.isFull) return;
    const kept = [...this.pinned, ...(options.inUse?.() ?? [])];
    const expendable = store.expendable().filter((id) => !kept.includes(id));
    const pace = new Pace();
    do {
      const ids = expendable.splice(0, Math.ceil(expendable.length / 8));
      store.remove(ids);
      if (ids.length > 0) options.onRemoved?.(ids);
      store.entries.sweep();
      await store.contents.sweep(pace);
    } while (expendable.length > 0 && store.usedBytes() > this.bytes * THIN_TO);
    this.isFull = store.usedBytes() > this.bytes;
  }

  #diskRoom(): number {
    const { bavail, blocks, bsize } = statfsSync(this.store.folder);
    return bavail * bsize - Math.min(SPARED.bytes, blocks * bsize * SPARED.share);
  }
}
