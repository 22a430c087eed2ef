import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:http';
import path from 'node:path';
import { explainFailedStart, Refusal } from '../errors';
import { Layout } from '../protocol/layout';
import type { ConsoleStart } from '../protocol/supervisor';
import { newSecret } from '../secrets';
import type { Settings } from '../settings';
import { createAuth } from './access/auth';
import type { App } from './app';
import { openDatabase } from './database/client';
import { lockData } from './database/lock';
import { migrate, readMigrations } from './database/migrate';
import { greeting } from './greeting';
import { createPreviewServer, createWebServer } from './http/server';
import { KeeperLinks } from './keepers/links';
import { serveKeepers } from './keepers/server';
import { watchKeepers } from './keepers/watchdog';
import { Browsers } from './live/browsers';
import { LiveUpdates } from './live/updates';
import { createLog } from './log';
import { stopFormerOwnersDryRuns } from './people/former-owners';
import { finishRemovals } from './people/team';
import { startPeriodicTasks } from './periodic-tasks';
import { PortPool } from './preview/port-pool';
import { SuggestionSearch } from './suggestions/search';
import { Supervisor } from './supervisor';
import { finishPendingJobs } from './workspace/audited-jobs';

const PACKAGE_ROOT = path.join(import.meta.dirname, '..');

process.title = 'ag-console';
process.umask(0o077);
process.once('message', (start: ConsoleStart) => {
  run(start).catch((cause: unknown) => {
    const error = explainFailedStart(cause, start.settings.data);
    console.error(error instanceof Refusal ? error.message : error);
    process.exit(1);
  });
});
// The supervisor has died. Whatever starts it again starts a new console.
process.once('disconnect', () => process.exit());

async function run({ settings, installId, supervisor }: ConsoleStart): Promise<void> {
  const layout = new Layout(settings.data, installId);
  const lock = lockData(layout.console);
  migrate(layout.database, readMigrations(path.join(PACKAGE_ROOT, 'prisma/migrations')));
  const db = await openDatabase(layout.database);
  const secret = readSecret(layout);
  const app: App = {
    settings,
    layout,
    log: createLog(process.stderr),
    db,
    auth: createAuth({ db, url: settings.url, secret, installId }),
    secret,
    setupToken: (await db.person.count()) === 0 ? newSecret() : undefined,
    supervisor: new Supervisor(layout.supervisorSocket, supervisor),
    keepers: new KeeperLinks(),
    browsers: new Browsers(),
    live: new LiveUpdates(),
    previewPorts: new PortPool(settings, db, () => createPreviewServer(app)),
    backtests: new Map(),
    suggestions: new SuggestionSearch(),
  };
  process.on('unhandledRejection', (error) => app.log.error({ err: error }, 'background work failed'));

  if (supervisor) {
    await serveKeepers(app);
    await watchKeepers(app);
    void finishRemovals(app);
    void stopFormerOwnersDryRuns(app);
    void finishPendingJobs(app);
  }
  const web = await listen(createWebServer(app, path.join(PACKAGE_ROOT, 'out')), settings);
  await app.previewPorts.restore();
  startPeriodicTasks(app);
  console.log(greeting(app));
  process.send?.('ready');

  await once(process, 'SIGTERM');
  web.close();
  await db.$disconnect();
  lock.close();
  process.exit();
}

function readSecret(layout: Layout): string {
  const file = layout.secret;
  if (!existsSync(file)) {
    // Written in place, a full disk would leave an empty secret for the next start to use.
    writeFileSync(`${file}.new`, newSecret(), { flush: true });
    renameSync(`${file}.new`, file);
  }
  return readFileSync(file, 'utf8');
}

async function listen(server: Server, { port, host }: Settings): Promise<Server> {
  await once(server.listen(port, host), 'listening').catch(({ code, message }: NodeJS.ErrnoException) => {
    const advice: Record<string, string> = {
      EADDRINUSE: `Port ${port} is in use. Set PORT to another.`,
      EACCES: `The console does not run as root, so it cannot use port ${port}. Put a reverse proxy in front of it.`,
    };
    throw new Refusal('invalid', advice[code ?? ''] ?? `Cannot listen on HOST ${host}: ${message}`);
  });
  return server;
}
