import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  existsSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { findAgent } from '@/guard/agents';
import { readTail } from '@/guard/files';
import { setRunningTimeout } from '@/guard/running-time';
import { Refusal } from '../errors';
import { ROOT_ENVIRONMENT } from '../protocol/drop';
import { installedPrefix } from '../protocol/installed-agents';
import type { KeeperStart } from '../protocol/launch';
import type { Layout } from '../protocol/layout';
import type { SessionLimits } from '../protocol/limits';
import type { OperationInput, OperationResults } from '../protocol/supervisor';
import { homeOf } from '../sandbox/home';
import { limitSessionGroup, removeSessionGroup } from '../sandbox/limits/control-groups';
import { limitsFor } from '../sandbox/limits/defaults';
import { aroundOwner, removeSandboxSockets } from '../sandbox/sandbox';
import { accountEnvironment, ensureAccount } from './accounts';
import { bundleFile } from './bundles';
import { makeFolder } from './data-folder';
import { type Host, removeTree } from './host';
import { raisePriority } from './priority';
import { countThreads, killProcesses, marked, markedAs, ownedBy } from './processes';
import { describeSandbox, makeSessionHome } from './sandboxes';

/** About what a keeper and an agent CLI need to start. */
const THREADS_PER_SESSION = 64;
const START_MS = 60_000;
/** A keeper's garbage is small and short-lived, and there may be a hundred keepers. */
const SMALL_HEAP = ['--max-semi-space-size=1', '--v8-pool-size=1'];

/** What a running session needs kept: these copies, and its limits through a restart of the supervisor. */
interface SessionRecord {
  runtime: string;
  agentPrefix?: string;
  limits: SessionLimits;
}

export async function startKeeper(
  host: Host,
  { personId, launch }: OperationInput<'startKeeper'>,
): Promise<OperationResults['startKeeper']> {
  const { layout, runtime, namespaces, settings } = host;
  const account = await ensureAccount(layout, personId);
  if (countThreads(ownedBy(account.uid)) + THREADS_PER_SESSION > settings.processesPerAccount) {
    throw new Refusal(
      'rate_limited',
      `Your account is at its limit of ${settings.processesPerAccount} processes and threads (AGENT_GUARD_MAX_PROCESSES). Stop a session first.`,
    );
  }

  const session = layout.session(launch.sessionId);
  if (existsSync(session.folder)) await removeSessionFiles(host, launch.sessionId);
  for (const folder of [session.folder, session.run]) makeFolder(folder, 0o750, 0, account.uid);
  if (namespaces) makeFolder(session.tmp, 0o1777);
  if (launch.checkout?.source === 'local') linkSync(bundleFile(layout, launch.checkout.projectId), session.bundle);
  // A mount needs a folder to go on. The machine's own stays empty.
  const managedDir = findAgent(launch.agent)?.cli.managedDir;
  if (namespaces && managedDir) mkdirSync(managedDir, { recursive: true });

  if (launch.checkout) makeSessionHome(host, account, launch.folder);
  const limits = limitsFor(settings, launch.limits);
  const controlGroup = host.controlGroup && limitSessionGroup(host.controlGroup, launch.sessionId, limits);
  const described = describeSandbox(host, launch.sessionId, account, {
    home: launch.checkout ? 'session' : 'person',
    folder: launch.folder,
    tmp: session.tmp,
    readable: [path.dirname(layout.keeperSocket)],
    writable: [session.folder, session.run, ...(controlGroup ? [controlGroup] : [])],
    replaced: managedDir ? [{ folder: managedDir, by: session.wiring }] : [],
  });
  const sandbox = { ...described, limits, controlGroup };

  const agentPrefix = installedPrefix(layout, launch.agent);
  const record: SessionRecord = { runtime: runtime.folder, agentPrefix, limits };
  writeFileSync(session.record, JSON.stringify(record), { mode: 0o600 });
  const log = openSync(session.log, 'a', 0o600);
  const [program = '', ...args] = [
    ...marked(launch.sessionId, settings.processesPerAccount),
    ...aroundOwner(sandbox),
    ...[runtime.node, ...SMALL_HEAP, path.join(runtime.folder, 'dist/keeper.js')],
  ];
  // Detached, so that it outlives this process.
  const keeper = spawn(program, args, {
    env: ROOT_ENVIRONMENT as unknown as NodeJS.ProcessEnv,
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'pipe', log],
  });
  closeSync(log);
  await once(keeper, 'spawn');
  keeper.unref();
  raisePriority(keeper.pid);

  const environment = accountEnvironment(host, { ...account, home: homeOf(sandbox) });
  const start: KeeperStart = {
    launch,
    account,
    data: layout.data,
    installId: layout.installId,
    namespaces,
    sandbox,
    agentPrefix,
    environment,
    checkpointQuotaMb: settings.checkpointQuotaMb,
  };
  keeper.stdin?.on('error', () => keeper.stdin?.destroy()).end(JSON.stringify(start));
  // It says one word once its hook is wired and it has left root.
  const ready = await new Promise<boolean>((resolve) => {
    keeper.stdout?.once('data', () => resolve(true)).once('close', () => resolve(false));
    setRunningTimeout(() => resolve(false), START_MS);
  });
  keeper.stdout?.destroy();
  if (!ready) throw new Error(`The session could not be set up. ${readTail(session.log, 500)}`);
  return { account: account.name, namespaces };
}

export async function endSession(layout: Layout, sessionId: string): Promise<OperationResults['endSession']> {
  await killProcesses(markedAs(sessionId));
  const session = layout.session(sessionId);
  // The keeper keeps its journal within a limit, and all of it is needed.
  const journal = existsSync(session.journal) ? readFileSync(session.journal, 'utf8') : '';
  return { journal, log: readTail(session.log, 4000) };
}

export async function removeSessionFiles(
  { layout, controlGroup }: Pick<Host, 'layout' | 'controlGroup'>,
  sessionId: string,
): Promise<void> {
  await killProcesses(markedAs(sessionId));
  if (controlGroup) removeSessionGroup(controlGroup, sessionId);
  const session = layout.session(sessionId);
  removeSandboxSockets(layout, sessionId);
  await removeTree(session.run);
  await removeTree(session.folder);
}

export function sessionIds(layout: Layout): string[] {
  return existsSync(layout.sessions) ? readdirSync(layout.sessions) : [];
}

export function sessionRecords(layout: Layout): ({ id: string } & Partial<SessionRecord>)[] {
  return sessionIds(layout).map((id) => {
    try {
      return { id, ...JSON.parse(readFileSync(layout.session(id).record, 'utf8') || '{}') };
    } catch (error) {
      // Another session is starting or ending just now.
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return { id };
      throw error;
    }
  });
}
