import { mkdirSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';

const FORMAT = 1;

/**
 * A row of `entries` is one version of one path. It belongs to every checkpoint from `since` up to, but not including,
 * `until`. So a checkpoint costs only the rows that changed, and one that was cut short is a head start for the next.
 */
const SCHEMA = `
  CREATE TABLE checkpoints (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, label TEXT,
    importance INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE entries (
    folder TEXT NOT NULL, name TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER,
    kind TEXT NOT NULL, content TEXT NOT NULL, mode INTEGER NOT NULL, size INTEGER NOT NULL,
    inode REAL NOT NULL, mtimeMs REAL NOT NULL, ctimeMs REAL NOT NULL
  );
  CREATE INDEX by_path ON entries (folder, until, name);
  CREATE INDEX by_since ON entries (since);
  CREATE INDEX by_until ON entries (until) WHERE until IS NOT NULL;
  CREATE INDEX left_out ON entries (until) WHERE kind = 'left_out';
  CREATE INDEX large ON entries (size) WHERE kind = 'file' AND size > 1048576 AND until IS NULL;
  CREATE TABLE chunks (id INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, deflated INTEGER NOT NULL, data BLOB NOT NULL);
  PRAGMA user_version = ${FORMAT};
`;

/** Returns the prepared statement for some SQL. */
export type Sql = <Row = unknown>(text: string) => Database.Statement<unknown[], Row>;

export function openDatabase(folder: string): { db: Database.Database; sql: Sql } {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const db = new Database(path.join(folder, 'checkpoints.db'));
  try {
    // A commit then waits for no disk, and still neither a kill nor a power cut can damage the store.
    db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    db.exec('PRAGMA cache_size = -1024; PRAGMA journal_size_limit = 4194304');
    const format = (): unknown => db.pragma('user_version', { simple: true });
    if (format() === 0) db.transaction(() => format() === 0 && db.exec(SCHEMA)).immediate();
    if (format() !== FORMAT) throw new Error('These checkpoints were saved by a newer version of Agent Guard.');
  } catch (error) {
    db.close();
    throw error;
  }
  const prepared = new Map<string, Database.Statement>();
  const sql = (text: string): Database.Statement => {
    if (!prepared.has(text)) prepared.set(text, db.prepare(text));
    return prepared.get(text) as Database.Statement;
  };
  return { db, sql: sql as Sql };
}
