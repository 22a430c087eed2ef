import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import path from 'node:path';
import { asUser } from '../protocol/drop';
import type { KeeperStart } from '../protocol/launch';
import { Layout, type SessionPaths } from '../protocol/layout';
import { Journal } from './journal';
import { type Program, programFor } from './program';
import { Terminal } from './terminal';

const MAX_HOOK_CONNECTIONS = 256;

export interface Opened {
  paths: SessionPaths;
  consoleSocket: string;
  program: Program;
  journal: Journal;
  hookServer: Server;
  terminal: Terminal;
}

/** All that needs root, so that the agent can neither change nor replace it. Nothing here touches the account's files. */
export async function setUpAsRoot(start: KeeperStart): Promise<Opened> {
  const { launch, account, namespaces } = start;
  const layout = new Layout(start.data, start.installId);
  const paths = layout.session(launch.sessionId);
  const program = programFor(start, paths);

  writeFileSync(paths.snapshot, launch.snapshot, { mode: 0o444 });
  mkdirSync(paths.wiring);
  for (const [name, content] of Object.entries(program.wiring.files)) {
    mkdirSync(path.dirname(path.join(paths.wiring, name)), { recursive: true });
    writeFileSync(path.join(paths.wiring, name), content, { mode: 0o444 });
  }

  const hookServer = createServer().listen(paths.hookSocket);
  hookServer.maxConnections = MAX_HOOK_CONNECTIONS;
  await once(hookServer, 'listening');
  chownSync(paths.hookSocket, 0, account.uid);
  chmodSync(paths.hookSocket, 0o660);

  // Only root can make namespaces, so the terminal's process starts now. It waits on this pipe to be told what to run.
  execFileSync('mkfifo', ['--mode=600', paths.startScript]);
  chownSync(paths.startScript, account.uid, account.uid);
  // With a lower priority, so that agents' builds cannot starve the keepers and the console.
  const waitForScript = [...asUser(account.uid), 'nice', '/bin/sh', paths.startScript];
  const terminal = new Terminal(
    namespaces ? inOwnProcesses(waitForScript, layout, paths, program) : waitForScript,
    account.uid,
  );

  return {
    paths,
    consoleSocket: layout.keeperSocket,
    program,
    journal: new Journal(paths.journal),
    hookServer,
    terminal,
  };
}

function inOwnProcesses(command: string[], layout: Layout, paths: SessionPaths, { adapter }: Program): string[] {
  return [
    // Ctrl-C reaches every process in the foreground, and bubblewrap would take the session down with it.
    ...['env', '--ignore-signal=INT,QUIT'],
    ...['bwrap', '--dev-bind', '/', '/', '--unshare-pid', '--unshare-ipc', '--proc', '/proc', '--die-with-parent'],
    ...['--tmpfs', path.dirname(layout.keeperSocket)],
    ...(adapter.cli ? ['--ro-bind', paths.wiring, adapter.cli.managedDir] : []),
    ...['--', 'env', '--default-signal', ...command],
  ];
}
