import { parentPort } from 'node:worker_threads';
import { JOBS, type Jobs } from './jobs';

parentPort?.on('message', ({ name, input }: { name: keyof Jobs; input: never }) => {
  parentPort?.postMessage(JOBS[name](input));
});
