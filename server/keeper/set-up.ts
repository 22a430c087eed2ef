import { once } from 'node:events';
import { chmodSync, chownSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import path from 'node:path';
import { join, quote } from 'shlex';
import type { KeeperStart } from '../protocol/launch';
import { Layout, type SessionPaths } from '../protocol/layout';
import { SESSION_VARIABLES } from '../protocol/session-commands';
import { storedFor } from '../sandbox/home';
import { Sandbox } from '../sandbox/sandbox';
import { ghConfig } from '../workspace/git-environment';
import { hasCheckout } from '../workspace/session-repo';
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
  ghServer: Server;
  sandbox: Sandbox;
  /** Only if the checkout has yet to be made. */
  checkoutSandbox?: Sandbox;
  terminal: Terminal;
}

/** All that needs root, so that the agent can neither change nor replace it. Nothing here changes the account's files as root. */
export async function setUpAsRoot(start: KeeperStart): Promise<Opened> {
  const { launch, account } = start;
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
  const ghServer = await listen(createServer(), paths.ghSocket, account.uid);
  mkdirSync(paths.ghConfig);
  writeFileSync(path.join(paths.ghConfig, 'config.yml'), ghConfig(paths.ghSocket), { mode: 0o444 });
  mkdirSync(paths.bin);
  writeFileSync(path.join(paths.bin, 'agent-guard'), commandScript(paths, program), { mode: 0o555 });

  const sandbox = await Sandbox.open(start.sandbox);
  const { checkout, store } = storedFor(start.sandbox);
  const needsCheckout = launch.checkout && !hasCheckout(checkout, store);

  return {
    paths,
    consoleSocket: layout.keeperSocket,
    program,
    journal: new Journal(paths.journal),
    hookServer,
    commandServer,
    ghServer,
    sandbox,
    checkoutSandbox: needsCheckout ? await sandbox.openForCheckout() : undefined,
    terminal: new Terminal(),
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
