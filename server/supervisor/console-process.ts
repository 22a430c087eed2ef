import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { ROOT_ENVIRONMENT } from '../protocol/drop';
import type { ConsoleStart } from '../protocol/supervisor';
import { NETWORK_VARIABLES, pickVariables } from '../settings';
import { raisePriority } from './priority';

const RESTART_PAUSE_MS = 250;

/**
 * Runs the console until a signal says stop, starting it again if it dies after it was ready.
 * It stops by itself when its channel to this process closes. Resolves to the exit code.
 */
export async function keepConsoleRunning([program = '', ...args]: string[], start: ConsoleStart): Promise<number> {
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort());
  let everReady = false;

  while (!stopping.signal.aborted) {
    const child = spawn(program, args, {
      env: { ...pickVariables(NETWORK_VARIABLES), ...ROOT_ENVIRONMENT, NODE_ENV: 'production' },
      cwd: '/',
      // Detached, so that it cannot type into the terminal of whoever is root.
      detached: true,
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    });
    raisePriority(child.pid);
    const stop = (): void => void child.kill();
    stopping.signal.addEventListener('abort', stop);
    child.send(start);
    child.once('message', () => {
      everReady = true;
    });
    await once(child, 'exit');
    stopping.signal.removeEventListener('abort', stop);
    if (stopping.signal.aborted) break;
    if (!everReady) return 1;
    await setTimeout(child.signalCode ? RESTART_PAUSE_MS : 10 * RESTART_PAUSE_MS);
  }
  return 0;
}
