import { type ChildProcess, fork } from 'node:child_process';
import path from 'node:path';
import type { Progress } from '../history/schemas';
import type { JobInput, JobReply, JobRequest, JobResult, JobTable } from './messages';

/** A child of the console for work that would stall it. It does one job at a time, and never writes the database. */
export class JobProcess<Jobs extends JobTable> {
  /** Kill it to cancel a job. A job may also stream through its standard input and output. */
  readonly child: ChildProcess;

  /** `program` is a file in `dist/` that calls `serveJobs`. */
  constructor(program: string, heapMb: number) {
    this.child = fork(path.join(import.meta.dirname, program), {
      execArgv: [`--max-old-space-size=${heapMb}`],
      // Or it would share the console's raised priority.
      detached: true,
      serialization: 'advanced',
      stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
    });
  }

  /** Rejects with what the job threw, or because the process has ended. */
  run<Name extends keyof Jobs & string>(
    name: Name,
    input: JobInput<Jobs[Name]>,
    onProgress?: (progress: Progress) => void,
  ): Promise<JobResult<Jobs[Name]>> {
    const { child } = this;
    let stopListening: () => void;
    return new Promise<JobResult<Jobs[Name]>>((resolve, reject) => {
      const onReply = (reply: JobReply): void => {
        if ('progress' in reply) onProgress?.(reply.progress);
        else if ('error' in reply) reject(reply.error);
        else resolve(reply.result as JobResult<Jobs[Name]>);
      };
      const onExit = (code: number | null, signal: string | null): void =>
        reject(new Error(`The ${name} job ended with ${signal ?? code}`));
      child.on('message', onReply).on('exit', onExit).on('error', reject);
      stopListening = () => child.off('message', onReply).off('exit', onExit).off('error', reject);
      child.send({ name, input } satisfies JobRequest);
    }).finally(() => stopListening());
  }
}
