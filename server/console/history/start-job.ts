import { type ChildProcess, fork } from 'node:child_process';
import path from 'node:path';
import type { App } from '../app';
import type { Jobs } from './jobs';
import type { Source } from './past-calls';
import type { Progress } from './schemas';

const HEAP_MB = 1024;

type Result<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;

export interface Job<Name extends keyof Jobs> {
  /** Kill it to cancel the job. */
  child: ChildProcess;
  result: Promise<Result<Name>>;
}

/** Work on history is long, and runs people's regexes, so it gets a process of its own. That process never writes. */
export function startJob<Name extends keyof Jobs>(
  name: Name,
  input: Parameters<Jobs[Name]>[0],
  onProgress?: (progress: Progress) => void,
): Job<Name> {
  const child = fork(path.join(import.meta.dirname, 'history.js'), {
    execArgv: [`--max-old-space-size=${HEAP_MB}`],
    // Or it would share the console's raised priority.
    detached: true,
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
  });
  const result = new Promise<Result<Name>>((resolve, reject) => {
    child.on('message', (message: { progress: Progress } | { result: Result<Name> }) => {
      if ('progress' in message) return onProgress?.(message.progress);
      resolve(message.result);
      child.disconnect();
    });
    child.on('error', reject);
    child.once('exit', (code, signal) => reject(new Error(`The ${name} job ended with ${signal ?? code}`)));
  });
  child.send({ name, input });
  return { child, result };
}

export function sourceOf({ layout }: App, limit: number | undefined): Source {
  return { database: layout.database, homes: layout.homes, limit };
}
