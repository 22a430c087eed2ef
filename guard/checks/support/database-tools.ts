import type { Command } from '../../shell';
import { recogniser } from './recogniser';

const RAILS = 'rails|rake';
const LARAVEL = 'artisan';
const DJANGO = 'manage.py|django-admin|django';

const recognise = recogniser({
  reset: [
    'prisma migrate reset',
    'prisma db push --force-reset|--accept-data-loss',
    `${RAILS} ... db:(drop|reset|purge|truncate_all|migrate:reset|schema:load|structure:load|seed:replant)(:\\w+)? !-T|-D|--tasks|--describe`,
    `${RAILS} db:migrate ... VERSION=0`,
    `${LARAVEL} migrate:(fresh|reset|refresh)|db:wipe !--pretend`,
    'sail artisan|art migrate:(fresh|reset|refresh)|db:wipe !--pretend',
    `${DJANGO} flush|reset_db|reset_schema`,
    `${DJANGO} migrate \\w+ zero !--plan|--fake`,
    'alembic downgrade base !--sql',
    'flask db downgrade base !--sql',
    'sequelize|sequelize-cli db:drop|db:migrate:undo:all',
    'typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm schema:drop',
    'mikro-orm schema:(drop|fresh)|migration:fresh !--dump',
    'knex migrate:rollback --all',
    'drizzle-kit push --force',
    'ace migration:(fresh|reset|refresh)|db:(wipe|truncate)',
    'console doctrine:(database|schema):drop|d:d:d|doctrine:fixtures:load !--dump-sql|--append',
    'mix ... ecto.(drop|reset),?',
    'mix ecto.rollback --all',
    'dotnet ef database drop',
    'dotnet ef database update 0',
    'flyway ... clean',
    'mvn|mvnw|gradle|gradlew ... flyway:?clean|liquibase:dropAll',
    'liquibase drop-?all',
    'diesel|sqlx database|db reset|drop',
    'goose ... reset',
    'migrate drop',
    'migrate down -all|--all',
    'dbmate drop',
    'atlas schema clean',
    'supabase db reset',
    'wp db reset|drop|clean',
    'drush sql[-:]drop',
    'heroku pg:reset',
    'npm|pnpm|yarn|bun run (db|database|prisma|migrate):(reset|drop|wipe|fresh|nuke)',
    'pnpm|yarn (db|database|prisma|migrate):(reset|drop|wipe|fresh|nuke)',
    'make|just|task (db|database)[-_:](reset|drop|wipe)|(reset|drop|wipe)[-_](db|database)',
    'dropdb|pg_dropcluster|pg_resetwal',
    'pg_restore -c|--clean -d|--dbname',
    'mysqladmin|mariadb-admin drop',
    'mongorestore --drop',
    'redis-cli|valkey-cli|keydb-cli flushall|flushdb',
    'turso db destroy',
  ],
  write: [
    'prisma migrate dev|deploy|resolve',
    'prisma db push|seed',
    `${RAILS} ... db:(migrate|rollback|seed|create|setup|prepare)(:(up|down|redo))?`,
    `${LARAVEL} migrate|migrate:rollback|db:seed !--pretend`,
    `${DJANGO} migrate|loaddata|createsuperuser !--plan|--check`,
    'alembic upgrade|downgrade|stamp !--sql',
    'sequelize|sequelize-cli db:(migrate|seed|create)(:(undo|all))?',
    'knex migrate:(latest|up|down|rollback)|seed:run',
    'drizzle-kit push|migrate',
    'flyway migrate',
    'createdb|createuser|dropuser|pgbench|vacuumdb|reindexdb|mysqlimport|mongoimport|mongorestore',
    'pg_restore -d|--dbname',
    'mysqladmin|mariadb-admin create|shutdown|password|kill',
    'redis-cli|valkey-cli [hm]?set\\w*|[hx]?del|unlink|[lr](push|pop)|[szx]add|[szl]rem|(in|de)cr\\w*|expire|rename|eval',
  ],
});

const MONGO_RESET =
  /\.(?:dropDatabase|drop)\(\s*\)|\.(?:deleteMany|remove)\(\s*(?:\{\s*\}\s*)?\)|\.updateMany\(\s*\{\s*\}/;
const MONGO_WRITE =
  /\.(?:insert|update|delete|replace|remove|drop|create|rename|bulkWrite|findOneAnd|findAndModify|save)\w*\(|\$(?:out|merge)\b/;
const ORM_RESET = /\.objects\.all\(\)\.delete\(\)|\b[A-Z]\w*\.(?:delete|destroy)_all\b|\.drop_all\(/;

/** What a tool other than a SQL client does to a database: empties it, or otherwise writes to it. */
export function databaseChange(command: Command): 'reset' | 'write' | undefined {
  const { name, args, via, stdin = '' } = command;
  if (name === 'mongosh' || name === 'mongo') {
    const code = `${args.join(' ')} ${stdin}`;
    if (MONGO_RESET.test(code)) return 'reset';
    return MONGO_WRITE.test(code) ? 'write' : undefined;
  }
  if (name === 'redis-cli' && /^\s*flush(?:all|db)\b/im.test(stdin.slice(0, 10_000))) return 'reset';
  if (name === 'redis-cli' && via.includes('xargs') && args.some((arg) => /^(?:del|unlink)$/i.test(arg)))
    return 'reset';
  const isConsole = (name === 'rails' && args[0] === 'runner') || (args[1] === 'shell' && name === 'python');
  if (isConsole && ORM_RESET.test(`${args.join(' ')} ${stdin}`)) return 'reset';
  return recognise(command);
}
