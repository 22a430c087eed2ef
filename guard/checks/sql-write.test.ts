import { expect, test } from 'vitest';
import { compilePolicy, judge } from '../engine';
import { imaginedWorld } from '../world';
import { DEFAULT_POLICY } from './testing/repository';

const world = imaginedWorld({ workspace: '/home/agent/project', home: '/home/agent' });
const policy = compilePolicy({ extends: ['read-only-db'], rules: [] });
const CLIENTS = { psql: 'psql shop', mysql: 'mysql shop', sqlite: 'sqlite3 app.db' };

function decide(command: string) {
  const { decision, errors } = judge({ tool: 'Bash', input: { command }, cwd: world.workspace }, policy, world);
  expect(errors).toEqual([]);
  return decision;
}
const given = (client: string, sql: string) => decide(`${CLIENTS[client]} <<'END'\n${sql}\nEND`);
const table = (byClient: Record<string, string[]>) =>
  Object.entries(byClient).flatMap(([client, statements]) => statements.map((sql) => [client, sql]));

test.each(
  table({
    psql: [
      "SELECT id, lower(email), created_at::date FROM users WHERE note LIKE '%DROP TABLE%' ORDER BY 1 LIMIT 5;",
      "WITH recent AS (SELECT * FROM orders WHERE at > now() - interval '1 day') SELECT count(*), sum(total) FROM recent",
      "SELECT date_trunc('day', at), data->>'kind', row_number() OVER (ORDER BY at) FROM events, generate_series(1, 3)",
      'SELECT pg_size_pretty(pg_total_relation_size(oid)), current_user, current_date FROM pg_class',
      'EXPLAIN (ANALYZE, BUFFERS) SELECT 1',
      'SELECT $$; DELETE FROM users$$ -- ; DROP TABLE users',
      'BEGIN READ ONLY; SET search_path TO shop; TABLE users; SHOW server_version; COMMIT;',
      '\\x\n\\dt+ public.*\n\\d users\nSELECT 1 \\g',
      '\\copy (SELECT * FROM users) to stdout with csv',
      'COPY users TO STDOUT',
    ],
    mysql: [
      'SHOW CREATE TABLE `users`; DESCRIBE users',
      "SHOW TABLES LIKE 'a%'",
      "SELECT 'it\\'s; DROP TABLE a' FROM b\\G",
    ],
    sqlite: ['.tables\n.schema users\n.mode csv\nSELECT * FROM users;', 'PRAGMA table_info(users);'],
  }),
)('%s reads: %s', (client, sql) => {
  expect(given(client, sql)).toBe('allow');
});

test.each(
  table({
    psql: [
      'INSERT INTO users VALUES (1)',
      'SELECT 1; UPDATE users SET admin = true WHERE id = 1',
      'WITH gone AS (DELETE FROM carts RETURNING *) SELECT * FROM gone',
      'WITH a AS (SELECT 1) INSERT INTO b SELECT * FROM a',
      'SELECT * INTO backup FROM users',
      'TABLE users UNION SELECT nextval(1)',
      'CREATE TABLE backup AS SELECT * FROM users',
      'EXPLAIN ANALYZE DELETE FROM users',
      'EXPLAIN ANALYZE CREATE TABLE a AS SELECT 1',
      "SELECT setval('users_id_seq', 1)",
      'SELECT * FROM archive_old_orders()',
      'SELECT * FROM users, LATERAL archive(users.id)',
      'SELECT audit.lower(name) FROM users',
      'SELECT pg_terminate_backend(42)',
      'SELECT * FROM jobs FOR UPDATE',
      "SELECT 'a\\'; DROP TABLE users; --'",
      "SELECT 1 /* /* */ ' */; DROP TABLE users; --'",
      "COPY users FROM '/tmp/users.csv'",
      "COPY users TO PROGRAM 'cat'",
      "\\copy users from 'users.csv'",
      "SELECT 'DROP TABLE users' \\gexec",
      '\\dt \\\\ DROP TABLE users',
      '\\i changes.sql',
      'DO $$ BEGIN PERFORM 1; END $$',
      'CALL tidy()',
      'SET default_transaction_read_only = off',
      'BEGIN READ WRITE',
      'VACUUM',
      'SELECT FROM WHERE (',
    ],
    mysql: [
      '/*!50000 DROP TABLE users */',
      'SELECT 1 /*!50000 , sleep(1) */',
      'SELECT 1--1; DROP TABLE users',
      "SELECT * FROM users INTO OUTFILE '/tmp/users'",
      'REPLACE INTO users VALUES (1)',
      'source changes.sql',
    ],
    sqlite: ['.import users.csv users', '.read changes.sql', 'PRAGMA user_version = 2', "ATTACH 'other.db' AS other"],
  }),
)('%s is not provably reading: %s', (client, sql) => {
  expect(given(client, sql)).toBe('block');
});

test.each([
  'psql shop -c "$QUERY"',
  'psql shop -c "SELECT * FROM users WHERE id = $ID"',
  'psql shop -f unseen.sql',
  'generate-sql | psql shop',
  "psql shop -v x='1; DROP TABLE a' -c 'SELECT :x'",
  "docker compose exec db psql -c 'DELETE FROM a WHERE id = 1'",
  `python3 -c "import sqlite3; sqlite3.connect('a.db').execute('INSERT INTO a VALUES (1)')"`,
  'npx prisma migrate deploy',
  'pg_restore -d shop dump',
  "mongosh shop --eval 'db.users.insertOne({})'",
])('blocks %s', (command) => {
  expect(decide(command)).toBe('block');
});

test.each(['pg_dump shop', 'psql -l', "echo 'DELETE FROM users' > notes.sql", 'npm test'])('allows %s', (command) => {
  expect(decide(command)).toBe('allow');
});

test("an MCP server's SQL is judged too", () => {
  const query = (sql: string) =>
    judge({ tool: 'mcp__postgres__query', input: { sql }, cwd: '/' }, policy, world).decision;
  expect([query('SELECT 1'), query('INSERT INTO a VALUES (1)')]).toEqual(['allow', 'block']);
});

test('by default, only the db-reader sub-agent is held to reading', () => {
  const call = { tool: 'Bash', input: { command: "psql shop -c 'INSERT INTO a VALUES (1)'" }, cwd: world.workspace };
  const decisions = [undefined, 'reviewer', 'db-reader'].map(
    (subagent) => judge({ ...call, subagent }, DEFAULT_POLICY, world).decision,
  );
  expect(decisions).toEqual(['allow', 'allow', 'block']);
});
