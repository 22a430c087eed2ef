import { setTimeout } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import Database from 'better-sqlite3';
import { codeOf } from './paths';

const RETRY_MS = 10;

/** A lock across processes. It is an empty SQLite file, so the kernel frees it when its holder dies. */
export class FileLock {
  readonly #mutex = new Mutex();
  readonly #file: Database.Database;

  constructor(file: string) {
    this.#file = new Database(file, { timeout: 0 });
  }

  get isHeld(): boolean {
    return this.#mutex.isLocked();
  }

  hold<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return this.#mutex.runExclusive(async () => {
      await this.take();
      try {
        return await work();
      } finally {
        this.release();
      }
    });
  }

  /** Resolves to false if another process still has it after `timeoutMs`. */
  async take(timeoutMs: number = Infinity): Promise<boolean> {
    const deadline = performance.now() + timeoutMs;
    while (!this.#file.inTransaction) {
      try {
        this.#file.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
      } catch (error) {
        if (codeOf(error) !== 'SQLITE_BUSY') throw error;
        if (performance.now() > deadline) return false;
        await setTimeout(RETRY_MS);
      }
    }
    return true;
  }

  release(): void {
    if (this.#file.inTransaction) this.#file.exec('ROLLBACK');
  }

  async close(): Promise<void> {
    await this.#mutex.waitForUnlock();
    this.#file.close();
  }
}
