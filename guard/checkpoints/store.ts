import { randomBytes } from 'node:crypto';
import type Database from 'better-sqlite3';
import { Contents } from './contents';
import { openDatabase, type Sql } from './database';
import { Entries } from './entries';

export interface Checkpoint {
  number: number;
  id: string;
  at: number;
  /** What came next: a call, a prompt or a restore. */
  label: string | null;
}

/** When room runs out, the more important checkpoints go last. */
export const IMPORTANCE = { ordinary: 0, prompt: 1, largeDelete: 2, loss: 3 };

const FIELDS = 'number, id, at, label';

/** One checkout's checkpoints, in a folder of their own. */
export class Store {
  readonly entries: Entries;
  readonly contents: Contents;
  readonly #db: Database.Database;
  readonly #sql: Sql;

  constructor(readonly folder: string) {
    ({ db: this.#db, sql: this.#sql } = openDatabase(folder));
    this.entries = new Entries(this.#sql);
    this.contents = new Contents(this.#sql, folder);
  }

  /** Newest first. */
  list(limit = -1): Checkpoint[] {
    return this.#sql<Checkpoint>(`SELECT ${FIELDS} FROM checkpoints ORDER BY number DESC LIMIT ?`).all(limit);
  }

  find(id: string): Checkpoint | undefined {
    return this.#sql<Checkpoint>(`SELECT ${FIELDS} FROM checkpoints WHERE id = ?`).get(id);
  }

  get(id: string): Checkpoint {
    const checkpoint = this.find(id);
    if (!checkpoint) throw new Error(`There is no checkpoint ${id}. Old ones are removed to make room for newer ones.`);
    return checkpoint;
  }

  /** Makes a checkpoint of the current entries, unless the latest one holds them already. */
  seal(): Checkpoint {
    const [latest] = this.list(1);
    if (latest && !this.entries.hasChangedSince(latest.number)) return latest;
    const checkpoint = { number: (latest?.number ?? 0) + 1, id: randomBytes(5).toString('hex'), at: Date.now() };
    this.#sql('INSERT INTO checkpoints (number, id, at) VALUES (@number, @id, @at)').run(checkpoint);
    return { ...checkpoint, label: null };
  }

  mark(id: string, label: string, importance: number): void {
    const update = 'UPDATE checkpoints SET label = @label, importance = max(importance, @importance) WHERE id = @id';
    this.#sql(update).run({ id, label, importance });
  }

  /** All but the latest two, in the order in which they should go. */
  expendable(): string[] {
    const older = 'number NOT IN (SELECT number FROM checkpoints ORDER BY number DESC LIMIT 2)';
    return this.#sql<string>(`SELECT id FROM checkpoints WHERE ${older} ORDER BY importance, number`).pluck().all();
  }

  remove(ids: string[]): void {
    this.#sql('DELETE FROM checkpoints WHERE id IN (SELECT value FROM json_each(?))').run(JSON.stringify(ids));
  }

  usedBytes(): number {
    const used = 'SELECT (page_count - freelist_count) * page_size';
    const pragmas = 'pragma_page_count(), pragma_freelist_count(), pragma_page_size()';
    return (this.#sql<number>(`${used} FROM ${pragmas}`).pluck().get() ?? 0) + this.contents.linkedBytes();
  }

  /** How many hold work that was discarded, or replaced by a restore. */
  countLosses(): number {
    return this.#sql<number>('SELECT count(*) FROM checkpoints WHERE importance = ?').pluck().get(IMPORTANCE.loss) ?? 0;
  }

  begin(): void {
    this.#sql('BEGIN IMMEDIATE').run();
  }

  commit(): void {
    this.#sql('COMMIT').run();
  }

  /** SQLite has already rolled back after some errors, such as a full disk. */
  rollBack(): void {
    if (this.#db.inTransaction) this.#sql('ROLLBACK').run();
  }

  close(): void {
    this.#db.close();
  }
}
