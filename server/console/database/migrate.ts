import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { Refusal } from '../../errors';
import { sha256 } from '../../secrets';

export interface Migration {
  name: string;
  sql: string;
}

export function readMigrations(folder: string): Migration[] {
  return readdirSync(folder)
    .sort()
    .map((name) => ({ name, sql: readFileSync(path.join(folder, name, 'migration.sql'), 'utf8') }));
}

/** Brings a database up to date, saving a copy of it first. */
export function migrate(file: string, migrations: Migration[]): void {
  const db = new Database(file);
  try {
    const pending = pendingMigrations(db, migrations);
    db.pragma('journal_mode = WAL');
    // Prisma rebuilds a table by dropping it, which would cascade. This pragma does nothing inside a transaction.
    db.pragma('foreign_keys = OFF');
    if (pending[0] && pending.length < migrations.length) backUp(db, pending[0]);
    for (const migration of pending) db.transaction(() => apply(db, migration)).immediate();
  } finally {
    db.close();
  }
}

function pendingMigrations(db: Database.Database, migrations: Migration[]): Migration[] {
  db.exec('CREATE TABLE IF NOT EXISTS _migrations (name TEXT PRIMARY KEY, sha256 TEXT NOT NULL)');
  const applied = db.prepare<[], { name: string; sha256: string }>('SELECT name, sha256 FROM _migrations').all();
  const unknown = applied.find(
    (row) => !migrations.some(({ name, sql }) => name === row.name && sha256(sql) === row.sha256),
  );
  if (unknown) {
    throw new Refusal(
      'conflict',
      `${db.name} was written by a newer version of Agent Guard (migration ${unknown.name}). Upgrade, or restore an older backup.`,
    );
  }
  return migrations.filter(({ name }) => !applied.some((row) => row.name === name));
}

function backUp(db: Database.Database, before: Migration): void {
  const folder = path.join(path.dirname(db.name), 'backups');
  mkdirSync(folder, { recursive: true });
  const copy = path.join(folder, `before-${before.name}-${Date.now()}.db`);
  console.log(`Upgrading the database, which can take minutes if it is large. Its copy goes to ${copy}`);
  db.prepare('VACUUM INTO ?').run(copy);
}

function apply(db: Database.Database, { name, sql }: Migration): void {
  db.exec(sql);
  if (db.prepare('PRAGMA foreign_key_check').get()) throw new Error(`Migration ${name} breaks a foreign key`);
  db.prepare('INSERT INTO _migrations VALUES (?, ?)').run(name, sha256(sql));
}
