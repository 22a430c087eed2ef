import { LIMITS } from '../limits';
import type { Dialect } from '../programs/program';
import type { Value } from '../reader';
import type { Finding } from '../types';
import { defineCheck, NO_OPTIONS } from './check';
import { queriesIn } from './sql/clients';
import { onlyReads } from './sql/functions';
import { entriesOf, type Node, parseSql } from './sql/parser';
import { type Statement, splitStatements } from './sql/statements';
import { databaseChange } from './support/database-tools';

/** Client commands that only describe or format. A second backslash or a backtick could start another. */
const READING_META =
  /^(?:\\(?:d[a-zA-Z]*|l|list|z|x|a|t|q|c|connect|conninfo|timing|pset|echo|sf|sv|encoding|h|\?)\+?(?:\s[^\\`]*)?;?|\\[gG]x?|\\set ON_ERROR_STOP \w+|\.(?:tables|schema|fullschema|indexes|indices|databases|dbinfo|headers?|mode|width|nullvalue|separator|timer|dump|show|print|quit|exit)\b.*)$/;
const READING_PRAGMA =
  /^PRAGMA\s+(?:\w+\.)?(?:(?:TABLE_X?INFO|TABLE_LIST|INDEX_(?:LIST|X?INFO)|FOREIGN_KEY_(?:LIST|CHECK)|INTEGRITY_CHECK|QUICK_CHECK)\s*(?:\([\w']*\))?|DATABASE_LIST|PAGE_(?:COUNT|SIZE)|FREELIST_COUNT|USER_VERSION|SCHEMA_VERSION|JOURNAL_MODE|FOREIGN_KEYS|ENCODING|COMPILE_OPTIONS)$/;
/** Statements too simple to hide anything, several of which the parser does not know. */
const PLAINLY_HARMLESS =
  /^(?:(?:SHOW|DESCRIBE|DESC|USE|TABLE)\s(?!.*\b(?:INTO|ANALYZE|UPDATE|DELETE|INSERT)\b)[\w\s.']*|(?:BEGIN|START)(?: TRANSACTION)?(?: READ ONLY)?|COMMIT|ROLLBACK|END|SET TRANSACTION READ ONLY|SET (?:LOCAL |SESSION )?(?:SEARCH_PATH|STATEMENT_TIMEOUT|LOCK_TIMEOUT|WORK_MEM|TIME ?ZONE|NAMES)\b[\w\s,=']*)$/;

/** Why a statement is not provably a read. */
function doubtAbout({ text, bare, isMeta }: Statement, dialect: Dialect): string | undefined {
  if (isMeta) {
    const exported = /^\\copy (.*) to (?:stdout|'[^']*')[\w\s,()]*;?$/i.exec(text.slice(0, 10_000))?.[1];
    if (exported) return doubtAbout({ text: `COPY ${exported} TO STDOUT`, bare: 'COPY', isMeta: false }, dialect);
    return READING_META.test(text) ? undefined : `${text.split(/\s/, 1)[0]} is not a command that only reads`;
  }
  // MySQL runs what is in such a comment, PostgreSQL nests comments, and psql fills in `:name`.
  if (/\/\*M?!|\*\/|(?<!:):[A-Z_]/.test(bare)) return 'part of it is hidden in a comment or a variable';
  if (READING_PRAGMA.test(bare) || PLAINLY_HARMLESS.test(bare)) return undefined;
  const verb = /^[(\s]*([A-Z]+)/.exec(bare)?.[1] ?? 'it';
  if (!/^(?:SELECT|WITH|VALUES|EXPLAIN|COPY|SHOW|FROM)$/.test(verb)) return `${verb} is not a read`;
  const trees = parseSql(text, dialect);
  return trees ? doubtAboutTrees(trees) : 'it does not parse';
}

function doubtAboutTrees(trees: Node[]): string | undefined {
  const statements: unknown[] = [...trees];
  for (const [key, node] of entriesOf(trees)) {
    if (/^(?:Insert|Update|Delete|Merge)$/.test(key)) return `it holds ${key.toUpperCase()}`;
    if (key === 'into') return 'SELECT INTO writes';
    if (key === 'lock_type') return 'it locks rows';
    if (key === 'Copy' && !(node.to && node.target === 'Stdout')) return 'COPY writes';
    if (key === 'Explain') statements.push(node.statement);
    // In FROM, a function is a table with arguments.
    const isCall = key === 'Function' || (key === 'Table' && node.args);
    const name =
      isCall && Array.isArray(node.name) ? node.name.map((part) => part.Identifier?.value).join('.') : undefined;
    if (name !== undefined && !onlyReads(name)) return `the function ${name} may write`;
  }
  const reads = statements.every((statement) =>
    /^(?:Query|Explain|Copy|Show)/.test(Object.keys(statement ?? {})[0] ?? ''),
  );
  return reads ? undefined : 'it is not a query';
}

function doubtAboutSql({ text: sql, isKnown }: Value, dialect: Dialect): string | undefined {
  if (sql.length > LIMITS.sqlLength) return `it is longer than ${LIMITS.sqlLength} characters`;
  if (!isKnown) return 'part of it is not known until it runs';
  for (const statement of splitStatements(sql, dialect)) {
    const doubt = doubtAbout(statement, dialect);
    if (doubt) return doubt;
  }
  return undefined;
}

export const sqlWrite = defineCheck({
  id: 'sql-write',
  title: 'Runs SQL that is not provably a read, or a tool that writes to a database',
  options: NO_OPTIONS,
  inspect(reading, _options, world): Finding[] {
    const findings = reading.commands
      .filter(databaseChange)
      .map(({ text }) => ({ subject: text, detail: 'It changes a database.' }));
    for (const { sql, dialect, subject } of queriesIn(reading, world)) {
      const doubt = doubtAboutSql(sql, dialect);
      if (doubt) findings.push({ subject, detail: `This SQL is not provably a read: ${doubt}.` });
    }
    return findings;
  },
});
