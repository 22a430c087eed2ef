import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { openDatabase } from './client';
import { migrate, readMigrations } from './migrate';

let folder;
let file;
beforeEach(() => {
  folder = mkdtempSync(path.join(tmpdir(), 'agent-guard-db-'));
  file = path.join(folder, 'test.db');
});
afterEach(() => rmSync(folder, { recursive: true }));

const rowsOf = (database, table) => new Database(database).prepare(`SELECT * FROM ${table}`).all();

const first = {
  name: '0001_first',
  sql: `CREATE TABLE parent (id TEXT PRIMARY KEY);
        CREATE TABLE child (parentId TEXT REFERENCES parent (id) ON DELETE CASCADE);
        INSERT INTO parent VALUES ('p'); INSERT INTO child VALUES ('p');`,
};
// The shape in which Prisma adds a column.
const rebuild = {
  name: '0002_rebuild',
  sql: `PRAGMA defer_foreign_keys=ON; PRAGMA foreign_keys=OFF;
        CREATE TABLE new_parent (id TEXT PRIMARY KEY, added TEXT NOT NULL DEFAULT '');
        INSERT INTO new_parent (id) SELECT id FROM parent;
        DROP TABLE parent; ALTER TABLE new_parent RENAME TO parent;
        PRAGMA foreign_keys=ON; PRAGMA defer_foreign_keys=OFF;`,
};

test("a write is not lost to another transaction's rollback", async () => {
  migrate(file, readMigrations('prisma/migrations'));
  const db = await openDatabase(file);
  let outside;
  const failing = db.$transaction(async (tx) => {
    await tx.project.create({ data: { name: 'rolled back', source: 'empty' } });
    outside = db.project.create({ data: { name: 'kept', source: 'empty' } }).then((row) => row.name);
    await setTimeout(400);
    throw new Error('give up');
  });
  await expect(failing).rejects.toThrow('give up');
  expect(await outside).toBe('kept');
  expect(await db.project.findMany({ select: { name: true } })).toEqual([{ name: 'kept' }]);
  await db.$disconnect();
});

test('a migration that rebuilds a table does not cascade', () => {
  migrate(file, [first]);
  migrate(file, [first, rebuild]);
  expect(rowsOf(file, 'parent')).toEqual([{ id: 'p', added: '' }]);
  expect(rowsOf(file, 'child')).toEqual([{ parentId: 'p' }]);
});

test('the database is copied before a migration', () => {
  migrate(file, [first]);
  migrate(file, [first, rebuild]);
  const [backup, ...others] = readdirSync(path.join(folder, 'backups'));
  expect(others).toEqual([]);
  expect(rowsOf(path.join(folder, 'backups', backup), 'parent')).toEqual([{ id: 'p' }]);
});

test('a migration that orphans rows is undone', () => {
  migrate(file, [first]);
  expect(() => migrate(file, [first, { name: '0002_bad', sql: 'DELETE FROM parent' }])).toThrow('foreign key');
  expect(rowsOf(file, 'parent')).toEqual([{ id: 'p' }]);
});

test('data from a newer version is refused', () => {
  migrate(file, [first, rebuild]);
  expect(() => migrate(file, [first])).toThrow('newer version');
});
