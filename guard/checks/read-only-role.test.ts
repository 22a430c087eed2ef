import { execFileSync, spawnSync } from 'node:child_process';
import { chownSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { compilePolicy, judge } from '../engine';
import { imaginedWorld } from '../world';

const [version] = readdirSync('/usr/lib/postgresql');
const folder = mkdtempSync(path.join(tmpdir(), 'guard-postgres-'));
const data = path.join(folder, 'data');
// PostgreSQL refuses to run as root.
const NOBODY = 65534;
const asUser = process.getuid!() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
const tool = (name: string) => `/usr/lib/postgresql/${version}/bin/${name}`;
const server = (name: string, ...args: string[]) =>
  execFileSync(tool(name), args, { ...asUser, cwd: folder, env: {}, stdio: 'pipe' });

function psql(user: string, sql: string, database = 'shop') {
  const args = ['-XqAt', '-v', 'ON_ERROR_STOP=1', '-h', folder, '-U', user, database];
  const { status, stdout, stderr } = spawnSync(tool('psql'), args, { input: sql, encoding: 'utf8', env: {} });
  return status === 0 ? stdout.trim() : `failed: ${stderr}`;
}

const manual = readFileSync(path.join(import.meta.dirname, '../../docs/read-only-db.md'), 'utf8');
const [createRole, listDefiners] = Array.from(manual.matchAll(/```sql\n(.*?)```/gs), ([, sql]) => sql!);

beforeAll(() => {
  if (asUser.uid) chownSync(folder, NOBODY, NOBODY);
  server('initdb', '-D', data, '-U', 'postgres', '-A', 'trust', '--no-sync');
  server('pg_ctl', 'start', '-w', '-D', data, '-l', path.join(folder, 'log'), '-o', `-h '' -k ${folder} -F`);
  expect(psql('postgres', 'CREATE ROLE app LOGIN; CREATE DATABASE shop OWNER app;', 'postgres')).toBe('');
  expect(psql('app', "CREATE TABLE users (id serial, name text); INSERT INTO users (name) VALUES ('Ada');")).toBe('');
  expect(psql('postgres', createRole!)).toBe('');
});

afterAll(() => {
  server('pg_ctl', 'stop', '-w', '-m', 'immediate', '-D', data);
  rmSync(folder, { recursive: true });
});

const policy = compilePolicy({ extends: ['read-only-db'], rules: [] });
const world = imaginedWorld({ workspace: '/work', home: '/home/agent' });
const decide = (sql: string) =>
  judge({ tool: 'Bash', input: { command: `psql shop -c "${sql}"` }, cwd: '/work' }, policy, world).decision;

test('reads pass both the guard and the role, on tables made later too', () => {
  expect(decide('SELECT name FROM users')).toBe('allow');
  expect(psql('agent_reader', 'SELECT name FROM users')).toBe('Ada');
  expect(psql('app', 'CREATE TABLE later AS SELECT 7 AS n')).toBe('');
  expect(psql('agent_reader', 'SELECT n FROM later')).toBe('7');
});

test.each([
  "INSERT INTO users (name) VALUES ('Eve')",
  "UPDATE users SET name = 'Eve' WHERE id = 1",
  'WITH gone AS (DELETE FROM users RETURNING *) SELECT * FROM gone',
  'TRUNCATE users',
  'DROP TABLE users',
  'SELECT * INTO copy FROM users',
  'CREATE TEMP TABLE scratch (n int)',
  "SELECT setval('users_id_seq', 99)",
  'SELECT lo_create(0)',
])('the guard blocks, and without the guard the role refuses: %s', (sql) => {
  expect(decide(sql)).toBe('block');
  expect(psql('agent_reader', `SET default_transaction_read_only = off;\n${sql}`)).toMatch(
    /permission denied|must be owner/,
  );
  expect(psql('app', 'SELECT name FROM users')).toBe('Ada');
});

test("the manual finds a function that lends its owner's rights, and its remedy holds", () => {
  psql('app', "CREATE FUNCTION purge() RETURNS void SECURITY DEFINER LANGUAGE sql AS 'DELETE FROM users'");
  expect(psql('postgres', listDefiners!)).toBe('purge()');
  psql('postgres', 'REVOKE EXECUTE ON FUNCTION purge FROM PUBLIC');
  expect(psql('agent_reader', 'SET default_transaction_read_only = off; SELECT purge()')).toMatch(/permission denied/);
});
