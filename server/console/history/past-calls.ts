// Runs in a child process, on a read-only connection of its own.

import { setImmediate } from 'node:timers/promises';
import Database from 'better-sqlite3';
import type { PastCall } from '@/common/analytics';
import { hostAndPort } from '@/common/policy/hosts';
import { CONNECT_TOOL } from '@/common/policy/names';
import { worldAround } from '@/guard/analytics/past-world';
import { connectCall } from '@/guard/network';
import type { World } from '@/guard/world';
import { storedConnection } from '../network/stored-connection';
import type { ScopeTarget } from '../policy/effective';
import { remember } from '../remember';
import { activityCallOf, importedCallOf, worldOfSession } from './recorded';

/** Short reads, since an open one keeps the write-ahead log from being folded back. */
const ROWS_AT_ONCE = 2000;

export interface Source {
  database: string;
  homes: string;
  /** The latest this many of Activity's calls, and as many of the imported. Without it, all. */
  limit?: number;
}

/** Where a call was made. */
export interface Origin extends ScopeTarget {
  world: World;
}

interface SessionRow {
  personId: string;
  projectId: string | null;
  readOnlyDb: number;
  account: string | null;
  folder: string;
}

const TABLES = {
  imported: { columns: 'call AS data', from: 'FROM ImportedCall WHERE true' },
  activity: { columns: 'data, sessionId, at', from: `FROM Event WHERE type = 'tool_call'` },
};

/** Visits imported calls and then Activity's, each oldest first. */
export async function visitPastCalls(
  { database, homes, limit }: Source,
  visit: (call: PastCall, origin: Origin) => void,
  onProgress: (done: number, total: number) => void = () => {},
): Promise<void> {
  const db = new Database(database, { readonly: true });
  const originOf = originFinder(db, homes);
  const ranges = Object.values(TABLES).map(({ columns, from }) => {
    const ids = `SELECT id ${from} ORDER BY id DESC LIMIT ${limit ?? Number.MAX_SAFE_INTEGER}`;
    const range = db.prepare(`SELECT MIN(id) AS first, MAX(id) AS last, COUNT(*) AS count FROM (${ids}) AS ids`).get();
    const page = db.prepare<[number, number], { id: number; data: string; sessionId?: string; at: string }>(
      `SELECT id, ${columns} ${from} AND id BETWEEN ? AND ? ORDER BY id LIMIT ${ROWS_AT_ONCE}`,
    );
    return { ...(range as { first: number; last: number; count: number }), page };
  });
  const total = ranges.reduce((sum, { count }) => sum + count, 0);
  let done = 0;
  for (const { first, last, page } of ranges) {
    for (let rows = page.all(first, last); rows.length > 0; rows = page.all((rows.at(-1)?.id ?? last) + 1, last)) {
      onProgress(done, total);
      await setImmediate();
      for (const { data, sessionId, at } of rows) {
        const call = sessionId ? activityCallOf(data, sessionId, new Date(at)) : importedCallOf(data);
        if (call && call.tool !== CONNECT_TOOL) visit(call, originOf(sessionId, call.cwd));
      }
      done += rows.length;
    }
  }
  db.close();
}

type HostRow = Parameters<typeof storedConnection>[0] & { id: number; sessionId: string; lastAt: string };

/** Visits each host of each session as one call. Activity has calls only for those on which a rule fired. */
export function visitPastHosts(
  { database, homes, limit }: Source,
  visit: (call: PastCall, origin: Origin) => void,
): void {
  const db = new Database(database, { readonly: true });
  const originOf = originFinder(db, homes);
  const latest = `SELECT id FROM SessionHost ORDER BY id DESC LIMIT ${limit ?? Number.MAX_SAFE_INTEGER}`;
  const first = db.prepare(`SELECT MIN(id) FROM (${latest}) AS ids`).pluck().get() as number;
  const page = db.prepare<[number], HostRow>(
    `SELECT * FROM SessionHost WHERE id >= ? ORDER BY id LIMIT ${ROWS_AT_ONCE}`,
  );
  for (let rows = page.all(first); rows.length > 0; rows = page.all((rows.at(-1)?.id ?? first) + 1)) {
    for (const row of rows) {
      const origin = originOf(row.sessionId, '/');
      const call = { ...connectCall(storedConnection(row), origin.world.workspace), summary: hostAndPort(row) };
      visit({ ...call, session: row.sessionId, at: new Date(row.lastAt).getTime(), outcome: 'unknown' }, origin);
    }
  }
  db.close();
}

/** One object for each session, and for each folder of the imported calls. */
function originFinder(db: Database.Database, homes: string): (sessionId: string | undefined, cwd: string) => Origin {
  const select = db.prepare<[string], SessionRow>(
    'SELECT personId, projectId, readOnlyDb, account, folder FROM Session WHERE id = ?',
  );
  const known = new Map<string, Origin>();
  return (sessionId, cwd) =>
    remember(known, sessionId ?? cwd, () => {
      const row = sessionId && select.get(sessionId);
      if (!row) return { personId: null, projectId: null, world: worldAround(cwd) };
      return { ...row, readOnlyDb: Boolean(row.readOnlyDb), world: worldOfSession(homes, row) };
    });
}
