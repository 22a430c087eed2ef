import type { ChildProcess } from 'node:child_process';
import type { App } from '../app';
import { JobProcess } from '../jobs/job-process';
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

/** Work on history is long, and runs people's regexes, so it gets a process of its own. */
export function startJob<Name extends keyof Jobs>(
  name: Name,
  input: JobInput<Jobs[Name]>,
  onProgress?: (progress: Progress) => void,
): Job<Name> {
  const worker = new JobProcess<Jobs>('history.js', HEAP_MB);
  const { child } = worker;
  const result = worker.run(name, input, onProgress).finally(() => child.kill());
  return { child, result };
}

export function sourceOf({ layout }: App, limit: number | undefined): Source {
  return { database: layout.database, homes: layout.homes, limit };
}
