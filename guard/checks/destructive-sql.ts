import { LIMITS } from '../limits';
import type { Dialect } from '../programs/program';
import type { Finding } from '../types';
import { defineCheck, NO_OPTIONS } from './check';
import { type Query, queriesIn } from './sql/clients';
import { entriesOf, type Node, parseSql } from './sql/parser';
import { type Statement, splitStatements } from './sql/statements';
import { namesTests } from './support/stages';
import { usesTestDatabase } from './support/targets';

const SUSPECT = /\b(?:drop|truncate|delete|update)\b/i;
/** Dropping these loses no rows. */
const HOLDS_NO_DATA = /^DROP\s+(?:INDEX|TRIGGER|POLICY|TEMPORARY|PREPARE)\b/;

const PLAINLY_NARROW = /^(?:DELETE|UPDATE)\b[^(]*\bWHERE\s+(?!TRUE\b|NOT\b)[A-Z_]/;

const LEAVES_DATABASE = /\b(?:database|use|attach)\b|\\c|\.open/i;

const DROPS = 'It drops a database object, with all that is in it.';
const EMPTIES = 'It deletes every row of a table.';
const OVERWRITES = 'It updates every row of a table.';

function harmOf(statement: Statement, dialect: Dialect, isShort: boolean): string | undefined {
  const { text, bare, isMeta } = statement;
  if (isMeta) return undefined;
  // A block of procedural code is one string to the parser.
  const block = /^DO\b/.test(bare) ? /\$\w*\$([\s\S]*)\$\w*\$/.exec(text.slice(0, 100_000))?.[1] : undefined;
  if (block) return /\b(?:DROP\s+(?:TABLE|SCHEMA)|TRUNCATE)\b/i.test(block) ? DROPS : undefined;
  if (
    !SUSPECT.test(bare) ||
    HOLDS_NO_DATA.test(bare) ||
    /^(?:CREATE|GRANT|REVOKE|INSERT|EXPLAIN(?![^;]*ANALY))\b/.test(bare)
  )
    return undefined;
  // These need no tree, which spares most sessions the parser's memory.
  if (/^(?:\/\*M?!\d*\s*)?DROP\b/.test(bare)) return DROPS;
  if (/^TRUNCATE\b/.test(bare)) return EMPTIES;
  if (PLAINLY_NARROW.test(bare)) return undefined;
  const trees = isShort ? parseSql(text, dialect) : undefined;
  return trees ? harmInTree(trees) : harmByKeywords(bare);
}

function harmInTree(trees: Node[]): string | undefined {
  for (const [key, node] of entriesOf(trees)) {
    if (/^(?:Drop|DropColumn|DropPartitions)$/.test(key)) return DROPS;
    if ((key === 'Delete' || key === 'Update') && 'selection' in node && !narrows(node.selection) && !node.limit) {
      return key === 'Delete' ? EMPTIES : OVERWRITES;
    }
  }
  return undefined;
}

/** `WHERE true` and `WHERE 1=1` name no column, so they narrow nothing. */
function narrows(condition: unknown): boolean {
  for (const [key, value] of entriesOf(condition)) {
    if (/Identifier|Placeholder/.test(key) || (key === 'Boolean' && !value)) return true;
  }
  return false;
}

function harmByKeywords(bare: string): string | undefined {
  if (/^ALTER\b/.test(bare)) return /\bDROP\s+(?:COLUMN|PARTITION)\b/.test(bare) ? DROPS : undefined;
  if (/\bWHERE\b/.test(bare)) return undefined;
  if (/^DELETE\b|\bDELETE\s+FROM\b/.test(bare)) return EMPTIES;
  return /^UPDATE\b/.test(bare) ? OVERWRITES : undefined;
}

function harmOfQuery(query: Query): string | undefined {
  const { dialect, isScratch, resultsRun } = query;
  const sql = query.sql.fill('unknown');
  if (isScratch || !SUSPECT.test(sql)) return undefined;
  if (resultsRun && /'(?:drop|truncate|delete)\b/i.test(sql)) return 'It writes destructive statements and runs them.';
  const statements = splitStatements(sql, dialect);
  if (isRolledBack(statements, dialect)) return undefined;
  // From a test database, a client can still reach the others.
  const isForTests = !!query.command && usesTestDatabase(query.command) && !LEAVES_DATABASE.test(sql);
  if (isForTests && !(dialect === 'mysql' && /\w`?\.`?\w/.test(sql))) return undefined;
  const temporary = new Set<string | undefined>();
  for (const statement of statements) {
    if (namesTests(/^DROP DATABASE (?:IF EXISTS )?(\w+)/.exec(statement.bare)?.[1] ?? '')) continue;
    const made = /^CREATE TEMP(?:ORARY)? TABLE (\w+)/.exec(statement.bare)?.[1];
    if (made) temporary.add(made);
    const harm =
      !temporary.has(/^DROP TABLE (?:IF EXISTS )?(\w+)$/.exec(statement.bare)?.[1]) &&
      harmOf(statement, dialect, sql.length <= LIMITS.sqlLength);
    if (harm) return harm;
  }
  return undefined;
}

/** A trial run. In MySQL it would be none: DROP and TRUNCATE commit by themselves. */
function isRolledBack(statements: Statement[], dialect: Dialect): boolean {
  const bounds = statements.filter(({ bare }) => /^(?:BEGIN|COMMIT|END|ROLLBACK|ABORT|\\)/.test(bare));
  const whole = statements[0]?.bare === 'BEGIN' && statements.at(-1)?.bare === 'ROLLBACK' && bounds.length === 2;
  return whole && (dialect === 'postgresql' || dialect === 'sqlite');
}

export const destructiveSql = defineCheck({
  id: 'destructive-sql',
  title: 'Runs DROP, TRUNCATE, or DELETE or UPDATE without WHERE',
  options: NO_OPTIONS,
  inspect: (reading, _options, world) =>
    queriesIn(reading, world).flatMap((query): Finding[] => {
      const detail = harmOfQuery(query);
      return detail ? [{ subject: query.subject, detail }] : [];
    }),
});
