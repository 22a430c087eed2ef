import { setRunningTimeout } from '@/guard/running-time';
import { Refusal } from '../../errors';
import { JobProcess } from '../jobs/job-process';
import type { JobInput, JobResult } from '../jobs/messages';
import { Queue } from '../queue';
import type { Jobs } from './jobs';

const JOB_SECONDS = 15;
/** Warm while someone is editing, and no memory otherwise. */
const IDLE_MS = 120_000;
const HEAP_MB = 512;

const queue = new Queue('The rule checker', 1);
let worker: JobProcess<Jobs> | undefined;
let idle: NodeJS.Timeout | undefined;

/** Runs one job at a time in another process, which is ended if the job overruns. */
export function inWorker<Name extends keyof Jobs>(
  name: Name,
  input: JobInput<Jobs[Name]>,
): Promise<JobResult<Jobs[Name]>> {
  return queue.run(async () => {
    clearTimeout(idle);
    if (!worker?.child.connected) worker = new JobProcess('policy-worker.js', HEAP_MB);
    let overran = false;
    const cancelTimeout = setRunningTimeout(() => {
      overran = true;
      endWorker();
    }, JOB_SECONDS * 1000);
    try {
      const result = await worker.run(name, input);
      idle = setTimeout(endWorker, IDLE_MS).unref();
      return result;
    } catch (error) {
      endWorker();
      if (error instanceof RangeError) throw new Refusal('invalid', 'This is nested too deeply.');
      if (!overran) throw error;
      throw new Refusal('invalid', `These rules took over ${JOB_SECONDS} seconds to check. Simplify their regexes.`);
    } finally {
      cancelTimeout();
    }
  });
}

function endWorker(): void {
  worker?.child.kill('SIGKILL');
  worker = undefined;
}
