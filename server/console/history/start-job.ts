import { type ChildProcess, fork } from 'node:child_process';
import path from 'node:path';
import type { App } from '../app';
import { JobRunner } from '../jobs/job-runner';
import type { JobInput, JobResult } from '../jobs/messages';
import type { Jobs } from './jobs';
import type { Source } from './past-calls';
import type { Progress } from './schemas';

const HEAP_MB = 1024;

export interface Job<Name extends keyof Jobs> {
  /** Kill it to cancel the job. */
  child: ChildProcess;
  result: Promise<JobResult<Jobs[Name]>>;
}

/** Work on history is long, and runs people's regexes, so it gets a process of its own. That process never writes. */
export function startJob<Name extends keyof Jobs>(
  name: Name,
  input: JobInput<Jobs[Name]>,
  onProgress?: (progress: Progress) => void,
): Job<Name> {
  const child = fork(path.join(import.meta.dirname, 'history.js'), {
    execArgv: [`--max-old-space-size=${HEAP_MB}`],
    // Or it would share the console's raised priority.
    detached: true,
    // As between threads, so that an error arrives as one.
    serialization: 'advanced',
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
  });
  const result = new JobRunner<Jobs>(child).run(name, input, onProgress).finally(() => child.kill());
  return { child, result };
}

export function sourceOf({ layout }: App, limit: number | undefined): Source {
  return { database: layout.database, homes: layout.homes, limit };
}
