import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import path from 'node:path';
import { join, quote } from 'shlex';
import { asUser } from '../protocol/drop';
import type { KeeperStart } from '../protocol/launch';
import { KEEPER_DATA_MOUNT, Layout, type SessionPaths } from '../protocol/layout';
import { SESSION_VARIABLES } from '../protocol/session-commands';
import { Journal } from './journal';
import { type Program, programFor } from './program';
import { Terminal } from './terminal';

const MAX_CONNECTIONS = 256;

export interface Opened {
  paths: SessionPaths;
  consoleSocket: string;
  program: Program;
  journal: Journal;
  hookServer: Server;
  commandServer: Server;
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

  const hookServer = await listen(createServer(), paths.hookSocket, account.uid);
  const commandServer = await listen(createServer({ allowHalfOpen: true }), paths.commandSocket, account.uid);
  mkdirSync(paths.bin);
  writeFileSync(path.join(paths.bin, 'agent-guard'), commandScript(paths, program), { mode: 0o555 });

  // Only root can make namespaces, so the terminal's process starts now. It waits on this pipe to be told what to run.
  execFileSync('mkfifo', ['--mode=600', paths.startScript]);
  chownSync(paths.startScript, account.uid, account.uid);
  // With a lower priority, so that agents' builds cannot starve the keepers and the console.
  // The guarded shell lowers each command itself, and stays above them.
  const priority = program.adapter.cli ? ['nice'] : [];
  const waitForScript = [...asUser(account.uid), ...priority, '/bin/sh', paths.startScript];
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
    commandServer,
    terminal,
  };
}

async function listen(server: Server, socket: string, uid: number): Promise<Server> {
  server.listen(socket);
  server.maxConnections = MAX_CONNECTIONS;
  await once(server, 'listening');
  chownSync(socket, 0, uid);
  chmodSync(socket, 0o660);
  return server;
}

/** `agent-guard`, as the session has it. It needs no variables, which a CLI may keep from its commands. */
function commandScript(paths: SessionPaths, { launch }: Program): string {
  return [
    '#!/bin/sh',
    `export ${SESSION_VARIABLES.socket}=${quote(paths.commandSocket)}`,
    `export ${SESSION_VARIABLES.checkout}=${quote(launch.workspace)}`,
    `exec ${join([process.execPath, path.join(import.meta.dirname, 'cli.js')])} "$@"\n`,
  ].join('\n');
}

function inOwnProcesses(command: string[], layout: Layout, paths: SessionPaths, { adapter }: Program): string[] {
  return [
    // Ctrl-C reaches every process in the foreground, and bubblewrap would take the session down with it.
    ...['env', '--ignore-signal=INT,QUIT'],
    ...['bwrap', '--dev-bind', '/', '/', '--unshare-pid', '--unshare-ipc', '--proc', '/proc', '--die-with-parent'],
    ...['--tmpfs', path.dirname(layout.keeperSocket), '--tmpfs', KEEPER_DATA_MOUNT],
    ...(adapter.cli ? ['--ro-bind', paths.wiring, adapter.cli.managedDir] : []),
    ...['--', 'env', '--default-signal', ...command],
  ];
}
