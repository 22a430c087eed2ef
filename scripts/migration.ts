// `migration.ts NAME` writes the migration that the schema needs. With no name, it fails if one is needed.
// It uses Prisma's WebAssembly engine, as `prisma migrate` would download a native one.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3';
import { bindMigrationAwareSqlAdapterFactory, type SqlDriverAdapter } from '@prisma/driver-adapter-utils';
import type * as SchemaEngineTypes from '@prisma/schema-engine-wasm';
import * as glue from '@prisma/schema-engine-wasm/schema_engine_bg';

const MIGRATIONS = 'prisma/migrations';

/** The engine sends a whole migration file as one statement. */
class ScriptedSqlite extends PrismaBetterSqlite3 {
  override async connectToShadowDb(): Promise<SqlDriverAdapter> {
    const adapter = await super.connectToShadowDb();
    const execute = adapter.executeRaw.bind(adapter);
    adapter.executeRaw = (query) =>
      query.args.length ? execute(query) : adapter.executeScript(query.sql).then(() => 0);
    return adapter;
  }
}

const wasm = readFileSync(new URL('schema_engine_bg.wasm', import.meta.resolve('@prisma/schema-engine-wasm')));
const { instance } = await WebAssembly.instantiate(wasm, { './schema_engine_bg.js': glue });
glue.__wbg_set_wasm(instance.exports);
(instance.exports.__wbindgen_start as () => void)();

const files = readdirSync('prisma/schema').map((path) => ({
  path,
  content: readFileSync(`prisma/schema/${path}`, 'utf8'),
}));
const existing = readdirSync(MIGRATIONS).sort();
const engine: SchemaEngineTypes.SchemaEngine = await glue.SchemaEngine.new(
  { datamodels: files.map(({ path, content }) => [path, content]) },
  () => {},
  bindMigrationAwareSqlAdapterFactory(new ScriptedSqlite({ url: ':memory:' })),
);
const { exitCode, stdout } = await engine.diff({
  from: {
    tag: 'migrations',
    baseDir: MIGRATIONS,
    shadowDbInitScript: '',
    lockfile: { path: 'migration_lock.toml', content: 'provider = "sqlite"' },
    migrationDirectories: existing.map((path) => ({
      path,
      migrationFile: {
        path: 'migration.sql',
        content: { tag: 'ok', value: readFileSync(`${MIGRATIONS}/${path}/migration.sql`, 'utf8') },
      },
    })),
  },
  to: { tag: 'schemaDatamodel', files },
  script: true,
  exitCode: true,
  filters: { externalTables: [], externalEnums: [] },
});

const [name] = process.argv.slice(2);
if (exitCode === 0) {
  console.log('The migrations match the schema.');
} else if (name) {
  const folder = `${MIGRATIONS}/${String(existing.length + 1).padStart(4, '0')}_${name}`;
  mkdirSync(folder);
  writeFileSync(`${folder}/migration.sql`, stdout ?? '');
  console.log(`Wrote ${folder}`);
} else {
  console.error(`${stdout}\nThe schema needs this migration. Write it with: npm run migration -- NAME`);
  process.exitCode = 1;
}
