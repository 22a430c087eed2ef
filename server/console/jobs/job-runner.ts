import type { ChildProcess } from 'node:child_process';
import type { EventEmitter } from 'node:events';
import type { Worker } from 'node:worker_threads';
import type { Progress } from '../history/schemas';
import type { JobInput, JobReply, JobRequest, JobResult, JobTable } from './messages';

/** Gives work that would stall the console to a thread or a child process that calls `serveJobs`, one job at a time. */
export class JobRunner<Jobs extends JobTable> {
  constructor(private readonly worker: Worker | ChildProcess) {}

  /** Rejects with what the job threw, or because the worker has ended. */
  run<Name extends keyof Jobs & string>(
    name: Name,
    input: JobInput<Jobs[Name]>,
    onProgress?: (progress: Progress) => void,
  ): Promise<JobResult<Jobs[Name]>> {
    const events: EventEmitter = this.worker;
    let stopListening: () => void;
    return new Promise<JobResult<Jobs[Name]>>((resolve, reject) => {
      const onReply = (reply: JobReply): void => {
        if ('progress' in reply) onProgress?.(reply.progress);
        else if ('error' in reply) reject(reply.error);
        else resolve(reply.result as JobResult<Jobs[Name]>);
      };
      const onExit = (code: number | null, signal?: string | null): void =>
        reject(new Error(`The ${name} job ended with ${signal ?? code}`));
      events.on('message', onReply).on('exit', onExit).on('error', reject);
      stopListening = () => events.off('message', onReply).off('exit', onExit).off('error', reject);
      this.#send({ name, input });
    }).finally(() => stopListening());
  }

  #send(request: JobRequest): void {
    if ('postMessage' in this.worker) this.worker.postMessage(request);
    else this.worker.send(request);
  }
}
