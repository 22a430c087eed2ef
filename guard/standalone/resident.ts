// Starting and stopping the resident, the process that answers one person's standalone hooks.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { hashOf } from '../audit/chain';
import { createOnce } from '../files';

export const RESIDENT_TITLE = 'agent-guard resident';
const START_MS = 10_000;
const STOP_MS = 3000;

/** Each copy of Agent Guard has its own, so that no version answers for another. */
export function residentSocket(stateFolder: string): string {
  return path.join(stateFolder, `resident-${hashOf(import.meta.dirname).slice(0, 8)}.sock`);
}

/** There while a resident starts, so that a burst of calls starts only one. */
export function startMarker(socket: string): string {
  return `${socket}.starting`;
}

/** The new resident takes the socket over from a dead or hung one. */
export function startResident(socket: string): void {
  mkdirSync(path.dirname(socket), { recursive: true, mode: 0o700 });
  const marker = startMarker(socket);
  if (Date.now() - (statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > START_MS) rmSync(marker);
  if (!createOnce(marker)) return;
  spawn(process.execPath, [path.join(import.meta.dirname, 'resident.js'), socket], {
    cwd: path.dirname(socket),
    env: {} as NodeJS.ProcessEnv,
    detached: true,
    stdio: 'ignore',
  })
    .on('error', () => rmSync(marker, { force: true }))
    .unref();
}

/** A resident leaves when its socket is gone, or its marker while it starts. Returns whether any was running. */
export async function stopResidents(stateFolder: string): Promise<boolean> {
  if (!existsSync(stateFolder)) return false;
  // A socket's address is short, so it is reached from its own folder.
  process.chdir(stateFolder);
  let stopped = false;
  for (const name of readdirSync('.').filter((file) => file.startsWith('resident-'))) {
    const connection = connect(name);
    const isLive = await once(connection, 'connect').then(Boolean, () => false);
    rmSync(name, { force: true });
    if (isLive) await once(connection.resume(), 'close', { signal: AbortSignal.timeout(STOP_MS) }).catch(() => {});
    connection.destroy();
    stopped ||= isLive;
  }
  return stopped;
}
