// Web frameworks, ORMs and migration tools.

import type { Program, Programs } from './program';

/** A migration tool: how it empties a database, and how else it changes one. */
function migrates(reset: string[], ...write: string[]): Program {
  return { does: { 'reset-database': reset, 'write-database': write } };
}

function resets(...patterns: string[]): Program {
  return { does: { 'reset-database': patterns } };
}

const DATABASE_CONSOLE: Program = { options: '-c= -e=', sql: { dialect: 'generic', inline: '-c -e' } };
const LARAVEL_RESET = 'migrate:(fresh|reset|refresh)|db:wipe !--pretend';
const RAILS_TASKS: Program['does'] = {
  'reset-database': [
    '... db:(drop|reset|purge|truncate_all|migrate:reset|schema:load|structure:load|seed:replant)(:\\w+)? !-T|-D|--tasks|--describe',
    'db:migrate ... VERSION=0',
  ],
  'write-database': ['... db:(migrate|rollback|seed|create|setup|prepare)(:(up|down|redo))?'],
};

export const FRAMEWORKS: Programs = {
  rails: {
    subcommands: {
      runner: {
        options: '-e|--environment=',
        evaluates: { language: 'ruby', code: ({ operands }) => operands.at(-1) },
      },
      dbconsole: DATABASE_CONSOLE,
    },
    does: RAILS_TASKS,
  },
  rake: { does: RAILS_TASKS },
  artisan: {
    subcommands: {
      tinker: {
        options: '--execute=',
        evaluates: { language: 'php', code: (options, stdin) => options.value('--execute') ?? stdin },
      },
    },
    does: { 'reset-database': [LARAVEL_RESET], 'write-database': ['migrate|migrate:rollback|db:seed !--pretend'] },
  },
  sail: resets(`artisan|art ${LARAVEL_RESET}`),
  'manage.py|django-admin|django': {
    options: '--settings= --pythonpath=',
    subcommands: {
      shell: {
        options: '-c|--command=',
        evaluates: { language: 'python', code: (options, stdin) => options.value('--command') ?? stdin },
      },
      dbshell: DATABASE_CONSOLE,
    },
    does: {
      'reset-database': ['flush|reset_db|reset_schema', 'migrate \\w+ zero !--plan|--fake'],
      'write-database': ['migrate|loaddata|createsuperuser !--plan|--check'],
    },
  },
  flask: migrates(['db downgrade base !--sql'], 'db upgrade|downgrade|stamp !--sql'),
  alembic: {
    does: { 'reset-database': ['downgrade base !--sql'], 'write-database': ['upgrade|downgrade|stamp !--sql'] },
  },
  prisma: {
    subcommands: {
      db: { subcommands: { execute: { options: '--file=', sql: { dialect: 'generic', file: '--file' } } } },
    },
    does: {
      'reset-database': ['migrate reset', 'db push --force-reset|--accept-data-loss'],
      'write-database': ['migrate dev|deploy|resolve', 'db push|seed'],
    },
  },
  'sequelize|sequelize-cli': {
    does: {
      'reset-database': ['db:drop|db:migrate:undo:all'],
      'write-database': ['db:(migrate|seed|create)(:(undo|all))?'],
    },
  },
  'typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm': migrates(
    ['schema:drop'],
    'migration:(run|revert)|schema:sync',
  ),
  'mikro-orm': resets('schema:(drop|fresh)|migration:fresh !--dump'),
  knex: {
    does: {
      'reset-database': ['migrate:rollback --all'],
      'write-database': ['migrate:(latest|up|down|rollback)|seed:run'],
    },
  },
  'drizzle-kit': { does: { 'reset-database': ['push --force'], 'write-database': ['push|migrate'] } },
  ace: resets('migration:(fresh|reset|refresh)|db:(wipe|truncate)'),
  console: resets('doctrine:(database|schema):drop|d:d:d|doctrine:fixtures:load !--dump-sql|--append'),
  mix: {
    does: {
      'reset-database': ['... ecto.(drop|reset),?', 'ecto.rollback --all'],
      'write-database': ['... ecto.(migrate|rollback),?'],
      'publish-package': ['hex.publish'],
    },
  },
  flyway: { does: { 'reset-database': ['... clean'], 'write-database': ['migrate'] } },
  liquibase: migrates(['drop-?all'], 'update|rollback(-?count)?'),
  'diesel|sqlx': migrates(['database|db reset|drop'], 'migrate|migration run|revert|redo'),
  goose: migrates(['... reset'], '... up|down|redo'),
  migrate: migrates(['drop', 'down -all|--all'], 'up|down|goto|force'),
  dbmate: migrates(['drop'], 'up|migrate|down|rollback'),
  atlas: migrates(['schema clean'], 'schema|migrate apply'),
  wp: {
    subcommands: { db: { subcommands: { query: { sql: { dialect: 'mysql', afterOperands: 0 } } } } },
    ...resets('db reset|drop|clean'),
  },
  drush: resets('sql[-:]drop'),
};
