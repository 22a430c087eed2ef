// resident.js SOCKET, run in the socket's folder. It may leave at any moment: the shim then falls back.

import { once } from 'node:events';
import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { AGENTS, findAgent } from '../agents';
import { serveHook } from '../hook/serve';
import { loadPolicy } from './policy';
import { RESIDENT_TITLE, startMarker } from './resident';
import { respond } from './respond';
import { readSettings } from './settings';

const IDLE_MS = 15 * 60 * 1000;
const CHECK_MS = 500;

const [, program = '', socket = ''] = process.argv;
process.title = RESIDENT_TITLE;
let lastCall = performance.now();

const server = createServer();
serveHook(server, ({ payload, environment }) => {
  lastCall = performance.now();
  const env = environment();
  return respond(payload, findAgent(env.AGENT_GUARD_AGENT ?? '') ?? AGENTS.claude, readSettings(env, env.PWD ?? '/'));
});
loadPolicy(undefined);

process.umask(0o077);
const ownName = `new-${process.pid}.sock`;
rmSync(ownName, { force: true });
await once(server.listen(ownName), 'listening');
if (!existsSync(startMarker(socket))) {
  rmSync(ownName);
  process.exit();
}
renameSync(ownName, socket);
rmSync(startMarker(socket), { force: true });

/** It changes when the socket is removed or taken over, and when Agent Guard is upgraded. */
function identity(): string {
  return [socket, program].map((file) => statSync(file, { throwIfNoEntry: false })?.ctimeMs).join();
}

const atStart = identity();
setInterval(() => {
  if (identity() !== atStart || !existsSync(socket) || performance.now() - lastCall > IDLE_MS) process.exit();
}, CHECK_MS);
