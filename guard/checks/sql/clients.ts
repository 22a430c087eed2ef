import type { Dialect, SqlClient } from '../../programs/program';
import { type Command, type Reading, Value } from '../../reader';
import { McpCall } from '../../reader/mcp';
import { hasWildcard } from '../../shell/paths';
import { fileKey } from '../../shell/state';
import type { World } from '../../world';
import { isNamedTemp } from '../support/places';

/** SQL that a call would send to a database. */
export interface Query {
  sql: Value;
  dialect: Dialect;
  subject: string;
  /** Absent for an MCP tool. */
  command?: Command;
  /** The database is in memory or in a temp folder. */
  isScratch: boolean;
  /** Its results are themselves run as SQL. */
  resultsRun: boolean;
}

export function queriesIn(reading: Reading, world: World): Query[] {
  const tool = McpCall.of(reading.call);
  if (tool) return queriesOfTool(tool, reading.call.tool);
  const queries: Query[] = [];
  for (const command of reading.commands) {
    const client = (command.script ?? command).declaration.sql;
    if (!client) continue;
    for (const query of queriesOf(command, client, reading, world)) queries.push(query);
  }
  return queries;
}

function queriesOfTool(tool: McpCall, name: string): Query[] {
  const isDatabase = /sql|postgres|maria|supabase|neon|database|_db_|duckdb|snowflake|bigquery|clickhouse/i.test(name);
  const takesQuery = isDatabase && !/search|docs/i.test(name);
  let dialect: Dialect = /postgres|supabase|neon/i.test(name) ? 'postgresql' : 'generic';
  if (/mysql|maria/i.test(name)) dialect = 'mysql';
  return tool
    .texts(
      `sql sqlquery sqlstatement sqlstatements migrationsql ${takesQuery ? 'query queries statement statements' : ''}`,
    )
    .map((sql) => ({ sql: new Value(sql), dialect, subject: sql, isScratch: false, resultsRun: false }));
}

function queriesOf(command: Command, client: SqlClient, reading: Reading, world: World): Query[] {
  const { name, stdin, cwd, remote } = command;
  const { options } = command.script ?? command;
  const fromFile = (file: Value, reader = command): Value => {
    const path = reader.cwd.resolve(file);
    const written = reading.written.get(fileKey(path.text, reader.remote));
    if (written) return written;
    const isInSight = !reader.remote && path.isKnown && !hasWildcard(path.text);
    const text = isInSight ? world.readText(path.text) : undefined;
    return text === undefined ? Value.unknown(`(the file ${file})`) : new Value(text.replace(/^\ufeff/, ''));
  };

  const files = options.values(client.file);
  const texts = [
    ...options.values(client.inline),
    ...options.operands.slice(client.afterOperands ?? options.operands.length),
    ...files.filter(({ text }) => text !== '-').map((file) => fromFile(file)),
  ];
  const readsInput = texts.length === 0 || files.some(({ text }) => text === '-') || options.has(client.startUp);
  if (stdin && readsInput) {
    // `< file` and `cat file |` both leave a `cat` as the source.
    const [source, ...others] = command.sources;
    const isWholeFiles = source?.name === 'cat' && others.length === 0 && !stdin.matches(/[ \n]/);
    const piped = isWholeFiles ? source.options.operands.map((file) => fromFile(file, source)) : [];
    texts.push(...(piped.length > 0 ? piped : [stdin]));
  }
  const [database] = options.operands;
  const isTemporary =
    !database || database.text === ':memory:' || (!remote && isNamedTemp(cwd.resolve(database).fill(), world));
  const isScratch = !!client.opensFile && isTemporary && !texts.some((sql) => sql.matches(/\battach\b|\.open/i));
  const piped = command.sinks.some((sink) => sink.name === name);
  return texts.map((sql) => ({
    sql,
    dialect: client.dialect,
    subject: command.text,
    command,
    isScratch,
    resultsRun: piped || sql.text.includes('\\gexec'),
  }));
}
