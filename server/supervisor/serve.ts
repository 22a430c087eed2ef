import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { messageOf } from '@/guard/errors';
import { Refusal } from '../errors';
import { asUser } from '../protocol/drop';
import type { Layout } from '../protocol/layout';
import { claimControlGroup, limitSessionGroup, ownControlGroup } from '../sandbox/limits/control-groups';
import { findNamespacesFault, findOverlayFault } from '../sandbox/namespaces';
import type { Settings } from '../settings';
import { ensureAccount } from './accounts';
import { keepConsoleRunning } from './console-process';
import { makeFolder, openInstall, secureFolders } from './data-folder';
import { type Host, runAsRoot } from './host';
import { sessionRecords } from './keepers';
import { serveOperations } from './operations';
import { ensureRuntime } from './runtime';

const CONSOLE = 'dist/console.js';
/** Together these halve the console's memory. */
const LEAN = [
  // Optimising Prisma's WebAssembly takes 80 MB that is never given back, for code whose results are cached.
  '--no-wasm-tier-up',
  '--no-wasm-dynamic-tiering',
  // On a machine with memory to spare, V8 lets garbage grow to several times the live heap.
  '--max-semi-space-size=4',
  '--heap-growing-percent=50',
];

/** Resolves to the exit code. Sessions go on after it. */
export async function serveAsRoot(settings: Settings, packageRoot: string): Promise<number> {
  process.umask(0o022);
  const layout = openInstall(settings.data);
  await refuseIfServing(layout);
  process.title = layout.supervisorTitle;
  secureFolders(layout);
  const [account, runtime, namespacesFault] = await Promise.all([
    ensureAccount(layout, 'console'),
    ensureRuntime(layout, packageRoot),
    findNamespacesFault().then((fault) => fault ?? findOverlayFault(layout.data)),
  ]);
  const namespaces = namespacesFault === undefined;
  const host: Host = { settings, layout, runtime, namespaces, controlGroup: openControlGroup(settings, layout) };
  makeFolder(layout.console, 0o700, account.uid);
  // Its files may come from a start without root, or from a backup.
  await runAsRoot('chown', '-R', '--no-dereference', `${account.uid}:${account.uid}`, layout.console);
  makeFolder(path.dirname(layout.keeperSocket), 0o711, account.uid);

  const jobs = await serveOperations(host, account.uid);
  const command = [...asUser(account.uid), runtime.node, ...LEAN, path.join(runtime.folder, CONSOLE)];
  return keepConsoleRunning(command, {
    settings: { ...settings, data: layout.data },
    installId: layout.installId,
    supervisor: { namespaces, namespacesFault },
  }).finally(() => jobs.close());
}

/** The limits hold without one, so a failure is no reason not to start. */
function openControlGroup({ delegatedControlGroup }: Settings, layout: Layout): string | undefined {
  if (!delegatedControlGroup) return undefined;
  try {
    const group = ownControlGroup();
    if (!claimControlGroup(group)) return undefined;
    // The groups of running sessions lost their limits when the last supervisor ended.
    for (const { id, limits } of sessionRecords(layout)) if (limits) limitSessionGroup(group, id, limits);
    return group;
  } catch (error) {
    console.error(`Sessions get no control groups: ${messageOf(error)}`);
    return undefined;
  }
}

/** No agent ever runs as the console's own user, so launching is off. */
export function serveWithoutRoot(settings: Settings, packageRoot: string): Promise<number> {
  const layout = openInstall(settings.data);
  mkdirSync(layout.console, { recursive: true, mode: 0o700 });
  return keepConsoleRunning([process.execPath, ...LEAN, path.join(packageRoot, CONSOLE)], {
    settings: { ...settings, data: layout.data },
    installId: layout.installId,
  });
}

export async function refuseIfServing(layout: Layout): Promise<void> {
  const probe = connect(layout.supervisorSocket);
  const answered = await once(probe, 'connect').then(
    () => true,
    () => false,
  );
  probe.destroy();
  if (answered) throw new Refusal('conflict', `Another Agent Guard is already using ${layout.data}. Stop it first.`);
}
