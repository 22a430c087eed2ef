import type { JobReply, JobRequest, JobTable } from './messages';

/** Makes this program the other end of a `JobProcess`. It ends when the console does. */
export function serveJobs(title: string, jobs: JobTable): void {
  const send = (reply: JobReply): void => void process.send?.(reply);
  process.title = title;
  process.once('disconnect', () => process.exit());
  process.on('message', async ({ name, input }: JobRequest) => {
    try {
      send({ result: await jobs[name]?.(input as never, (progress) => send({ progress })) });
    } catch (error) {
      send({ error });
    }
  });
}
