import path from 'node:path';
import Database from 'better-sqlite3';
import type { TestConsole } from './console';

/** Opens a test install's database, for what no route shows or does. */
export function inDatabase<Result>(app: TestConsole, use: (db: Database.Database) => Result): Result {
  const db = new Database(path.join(app.data, 'console/agent-guard.db'));
  try {
    return use(db);
  } finally {
    db.close();
  }
}
