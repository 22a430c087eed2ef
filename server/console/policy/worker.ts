import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { setRunningTimeout } from '@/guard/running-time';
import { Refusal } from '../../errors';
import { JobRunner } from '../jobs/job-runner';
import type { JobInput } from '../jobs/messages';
import { Queue } from '../queue';
import type { Jobs } from './jobs';

const JOB_SECONDS = 15;
/** Warm while someone is editing, and no memory otherwise. */
const IDLE_MS = 120_000;
const HEAP_MB = 512;

const queue = new Queue('The rule checker', 1);
let worker: Worker | undefined;
let idle: NodeJS.Timeout | undefined;

/** Runs one job at a time on another thread, which is ended if the job overruns. */
export function inWorker<Name extends keyof Jobs>(
  name: Name,
  input: JobInput<Jobs[Name]>,
): Promise<ReturnType<Jobs[Name]>> {
  return queue.run(async () => {
    clearTimeout(idle);
    worker ??= new Worker(path.join(import.meta.dirname, 'policy-worker.js'), {
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
    let overran = false;
    const cancelTimeout = setRunningTimeout(() => {
      overran = true;
      endWorker();
    }, JOB_SECONDS * 1000);
    try {
      const result = await new JobRunner<Jobs>(worker).run(name, input);
      worker?.unref();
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
  void worker?.terminate();
  worker = undefined;
}
