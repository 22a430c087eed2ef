// Database clients and the tools that come with them.

import { databaseDestinations } from './destinations';
import type { Programs } from './program';

/** Stands for a database call in a script. Its one argument is the SQL. */
export const EXECUTE_SQL = '(sql)';

export const DATABASES: Programs = {
  'psql|pgcli|usql': {
    options: `-c|--command= -f|--file= -d|--dbname= -h|--host= -p|--port= -U|--username= -v|--set|--variable= -o|--output=
      -F|--field-separator= -P|--pset= -l|--list -V|--version`,
    sql: { dialect: 'postgresql', inline: '--command', file: '--file' },
    connects: databaseDestinations(5432),
  },
  'pg_dump|pg_isready': { options: '-d|--dbname= -h|--host= -p|--port=', connects: databaseDestinations(5432) },
  'mysql|mariadb|mycli': {
    options:
      '-e|--execute= --init-command= -u|--user= -p|--password=? -h|--host= -P|--port= -D|--database= -S|--socket=',
    sql: { dialect: 'mysql', inline: '--execute --init-command', startUp: '--init-command' },
    connects: databaseDestinations(3306),
  },
  'sqlite3|sqlite|litecli': {
    options: '-cmd= -init= -separator= -nullvalue= -newline=',
    sql: { dialect: 'sqlite', inline: '-cmd', file: '-init', startUp: '-cmd -init', afterOperands: 1, opensFile: true },
  },
  duckdb: {
    options: '-c|-s= -cmd= -init= -f= -csv -column -safe -stats',
    sql: {
      dialect: 'duckdb',
      inline: '-c -cmd',
      file: '-init -f',
      startUp: '-cmd -init',
      afterOperands: 1,
      opensFile: true,
    },
  },
  sqlcmd: { options: '-Q= -q= -i= -S= -U= -P= -d=', sql: { dialect: 'mssql', inline: '-Q -q', file: '-i' } },
  'clickhouse-client|clickhouse': {
    options: '-q|--query= --queries-file=',
    sql: { dialect: 'clickhouse', inline: '--query', file: '--queries-file' },
  },
  'cqlsh|snowsql|trino|sqlplus': {
    options: '-e|--execute= -q|--query= -f=',
    sql: { dialect: 'generic', inline: '--execute --query', file: '-f' },
  },
  cockroach: {
    subcommands: {
      sql: { options: '-e|--execute= -f|--file=', sql: { dialect: 'postgresql', inline: '--execute', file: '--file' } },
    },
  },
  bq: {
    options: '--project_id= --dataset_id= --location= --format=',
    subcommands: { query: { sql: { dialect: 'bigquery', afterOperands: 0 } } },
    does: { 'destroy-cloud-resources': ['rm'] },
  },
  turso: {
    subcommands: { db: { subcommands: { shell: { sql: { dialect: 'sqlite', afterOperands: 1 } } } } },
    does: { 'reset-database': ['db destroy'] },
  },
  [EXECUTE_SQL]: { sql: { dialect: 'generic', afterOperands: 0 } },

  dropdb: { options: '-h|--host= -p|--port= -U|--username= --maintenance-db=', does: { 'reset-database': [''] } },
  'pg_dropcluster|pg_resetwal': { does: { 'reset-database': [''] } },
  'createdb|createuser|dropuser|pgbench|vacuumdb|reindexdb|mysqlimport|mongoimport': {
    does: { 'write-database': [''] },
  },
  pg_restore: {
    options: '-c|--clean -d|--dbname=',
    does: { 'reset-database': ['--clean --dbname'], 'write-database': ['--dbname'] },
  },
  'mysqladmin|mariadb-admin': {
    does: { 'reset-database': ['drop'], 'write-database': ['create|shutdown|password|kill'] },
  },
  mongorestore: { does: { 'reset-database': ['--drop'], 'write-database': [''] } },
  'redis-cli|valkey-cli|keydb-cli': {
    options: '-h|--host= -p|--port= -u|--uri=',
    connects: databaseDestinations(6379),
    does: {
      'reset-database': ['flushall|flushdb'],
      'write-database': [
        '[hm]?set\\w*|[hx]?del|unlink|[lr](push|pop)|[szx]add|[szl]rem|(in|de)cr\\w*|expire|rename|eval',
      ],
    },
  },
};
