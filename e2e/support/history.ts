// More history than a test has time to make, written straight to the database.
import type { TestConsole } from './console';
import { inDatabase } from './database';

const NUMBERS = 'WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < :count)';

export function seedEvents(app: TestConsole, sessionId: string, count: number): void {
  const call = `json_object('tool', 'Bash', 'input', json_object('command', 'echo ' || n), 'summary', 'echo ' || n,
    'cwd', '/', 'decision', 'allow', 'ruleIds', json_array(), 'outcome', 'ok', 'durationMs', 12)`;
  const sql = `${NUMBERS} INSERT INTO Event (sessionId, type, at, callId, data)
    SELECT id, 'tool_call', createdAt, 'call-' || n, ${call} FROM numbers, Session WHERE id = :sessionId`;
  inDatabase(app, (db) => db.prepare(sql).run({ sessionId, count }));
}

/** Copies of one session, named after their group: "Ended 0" is the latest. Working ones have no keeper. */
export function seedSessions(app: TestConsole, sessionId: string, group: 'Ended' | 'Working', count: number): void {
  const ended = {
    state: `'stopped'`,
    endedAt: `strftime('%Y-%m-%dT%H:%M:%f+00:00', 'now', -n || ' minutes')`,
    ending: `json_object('state', 'stopped', 'reason', 'The agent exited.')`,
  };
  const changed: Record<string, string> = {
    id: `'${group}-' || n`,
    name: `'${group} ' || n`,
    ...(group === 'Ended' ? ended : { state: `'working'` }),
  };
  inDatabase(app, (db) => {
    const columns = (db.pragma('table_info(Session)') as { name: string }[]).map(({ name }) => name);
    const sql = `${NUMBERS} INSERT INTO Session (${columns})
      SELECT ${columns.map((name) => changed[name] ?? name)} FROM numbers, Session WHERE id = :sessionId`;
    db.prepare(sql).run({ sessionId, count });
  });
}
