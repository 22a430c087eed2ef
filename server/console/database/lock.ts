import path from 'node:path';
import Database from 'better-sqlite3';
import { Refusal } from '../../errors';

/** Held until closed. The kernel drops SQLite's lock with the process, so a crash leaves nothing stale. */
export function lockData(folder: string): { close(): void } {
  const lock = new Database(path.join(folder, 'lock'), { timeout: 3000 });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN EXCLUSIVE');
    return lock;
  } catch (error) {
    if (!(error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY')) throw error;
    throw new Refusal('conflict', `Another Agent Guard is already using ${path.dirname(folder)}. Stop it first.`);
  }
}
