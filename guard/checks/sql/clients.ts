import type { Command, Reading } from '../../shell';
import { EXECUTE_SQL } from '../../shell/inline-script';
import { byName, Options } from '../../shell/options';
import { hasWildcard, resolvePath } from '../../shell/paths';
import { fileKey } from '../../shell/state';
import { hasUnknown, unknown } from '../../shell/unknown';
import type { World } from '../../world';
import { isNamedTemp } from '../support/places';

export type Dialect = 'postgresql' | 'mysql' | 'sqlite' | 'duckdb' | 'mssql' | 'clickhouse' | 'bigquery' | 'generic';

/** SQL that a call would send to a database. It may hold unknown parts. */
export interface Query {
  sql: string;
  dialect: Dialect;
  subject: string;
  /** The database is in memory or in a temp folder. */
  isScratch: boolean;
  /** Its results are themselves run as SQL. */
  resultsRun: boolean;
}

interface Client {
  dialect: Dialect;
  /** The words that must be among its arguments for it to take SQL. */
  subcommand?: RegExp;
  /** Options whose value is SQL, and a file of SQL. */
  inline?: string;
  file?: string;
  valued?: string;
  /** The operands after this many are SQL. */
  sqlAfter?: number;
}

const CLIENTS = byName<Client>({
  'psql pgcli usql': {
    dialect: 'postgresql',
    inline: '-c --command',
    file: '-f --file',
    valued: '-d -h -p -U -v -o -F -P',
  },
  'mysql mariadb mycli': { dialect: 'mysql', inline: '-e --execute --init-command', valued: '-u -h -P -D -S' },
  'sqlite3 sqlite litecli': {
    dialect: 'sqlite',
    inline: '-cmd',
    file: '-init',
    valued: '-separator -nullvalue -newline',
    sqlAfter: 1,
  },
  duckdb: { dialect: 'duckdb', inline: '-c -s -cmd', file: '-init -f', sqlAfter: 1 },
  sqlcmd: { dialect: 'mssql', inline: '-Q -q', file: '-i', valued: '-S -U -P -d' },
  'clickhouse-client clickhouse': { dialect: 'clickhouse', inline: '-q --query', file: '--queries-file' },
  'cqlsh snowsql trino sqlplus': { dialect: 'generic', inline: '-e --execute -q --query', file: '-f' },
  cockroach: { dialect: 'postgresql', subcommand: /^sql\b/, inline: '-e --execute', file: '-f --file' },
  bq: { dialect: 'bigquery', subcommand: /\bquery\b/, sqlAfter: 1 },
  wrangler: { dialect: 'sqlite', subcommand: /^d1 execute/, inline: '--command', file: '--file' },
  turso: { dialect: 'sqlite', subcommand: /^db shell/, sqlAfter: 3 },
  prisma: { dialect: 'generic', subcommand: /^db execute/, file: '--file' },
  heroku: { dialect: 'postgresql', subcommand: /^pg:psql/, inline: '-c --command', file: '-f --file' },
  wp: { dialect: 'mysql', subcommand: /^db query/, sqlAfter: 2 },
  'python manage.py rails': { dialect: 'generic', subcommand: /\bdb(?:shell|console)\b/, inline: '-c -e' },
  [EXECUTE_SQL]: { dialect: 'generic', sqlAfter: 0 },
});

export function queriesIn(reading: Reading, world: World): Query[] {
  const { tool, input } = reading.call;
  if (tool.startsWith('mcp_')) {
    const isDatabase = /sql|postgres|maria|supabase|neon|database|_db_|duckdb|snowflake|bigquery/i.test(tool);
    const sql = input.sql ?? (isDatabase && !/search|docs/i.test(tool) ? (input.query ?? input.statement) : undefined);
    const dialect = /mysql|maria/i.test(tool)
      ? 'mysql'
      : /postgres|supabase|neon/i.test(tool)
        ? 'postgresql'
        : 'generic';
    return typeof sql === 'string' ? [{ sql, dialect, subject: sql, isScratch: false, resultsRun: false }] : [];
  }
  const queries: Query[] = [];
  for (const command of reading.commands) {
    const client = CLIENTS.get(command.name);
    if (!client || (client.subcommand && !client.subcommand.test(command.args.slice(0, 4).join(' ')))) continue;
    for (const query of queriesOf(command, client, reading, world)) queries.push(query);
  }
  return queries;
}

function queriesOf(command: Command, client: Client, reading: Reading, world: World): Query[] {
  const { name, args, stdin, cwd, remote } = command;
  const valued = [client.inline, client.file, client.valued].join(' ');
  // SQL may start with a comment, and `-pSECRET` or `-csv` are no clusters.
  const plain = args.filter((arg) => !(client.dialect === 'mysql' ? /^-p./ : /^-(?:csv|column|safe|stats)$/).test(arg));
  const options = new Options(
    plain.map((arg) => (/^--\s/.test(arg) ? ` ${arg}` : arg)),
    valued,
  );
  const fromFile = (file: string, { cwd: folder, remote: far } = command): string => {
    const path = resolvePath(folder, file);
    const onDisk = far || hasUnknown(path) || hasWildcard(path) ? undefined : world.readText(path);
    return reading.written.get(fileKey(path, far)) ?? onDisk?.replace(/^\ufeff/, '') ?? unknown(`(the file ${file})`);
  };

  const texts = [
    ...options.values(client.inline),
    ...options.operands.slice(client.sqlAfter ?? options.operands.length),
    ...options.values(client.file).flatMap((file) => (file === '-' ? [] : fromFile(file))),
  ];
  if (
    stdin !== undefined &&
    (texts.length === 0 || options.values(client.file).includes('-') || options.has('-cmd -init --init-command'))
  ) {
    // `< file` and `cat file |` both leave a `cat` as the source.
    const [source, ...others] = command.sources;
    const files =
      source?.name === 'cat' && others.length === 0 && !/[ \n]/.test(stdin) ? new Options(source.args).operands : [];
    texts.push(...(files.length > 0 ? files.map((file) => fromFile(file, source)) : [stdin]));
  }
  const embedded = /^(?:sqlite|duckdb)/.test(name);
  const [file = ':memory:'] = options.operands;
  const isScratch =
    embedded &&
    (file === ':memory:' || (!remote && isNamedTemp(resolvePath(cwd, file), world))) &&
    !texts.some((sql) => /\battach\b|\.open/i.test(sql));
  const piped = command.sinks.some((sink) => sink.name === name);
  return texts.map((sql) => ({
    sql,
    dialect: client.dialect,
    subject: command.text,
    isScratch,
    resultsRun: piped || sql.includes('\\gexec'),
  }));
}
