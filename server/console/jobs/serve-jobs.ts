import { parentPort } from 'node:worker_threads';
import type { JobReply, JobRequest, JobTable } from './messages';

/** Makes this thread or child process the other end of a `JobRunner`. */
export function serveJobs(jobs: JobTable): void {
  const parent: { on(event: 'message', listener: (request: JobRequest) => void): unknown } = parentPort ?? process;
  const send = (reply: JobReply): void => void (parentPort ? parentPort.postMessage(reply) : process.send?.(reply));
  parent.on('message', async ({ name, input }) => {
    try {
      send({ result: await jobs[name]?.(input as never, (progress) => send({ progress })) });
    } catch (error) {
      send({ error });
    }
  });
}
