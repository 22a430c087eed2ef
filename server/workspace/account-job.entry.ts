import { json } from 'node:stream/consumers';
import type { AccountJob } from '../protocol/account-jobs';
import { performAccountJob } from './account-jobs';

// An agent's `pkill node` misses this name, and its SIGUSR1 opens no inspector.
process.title = 'ag-job';
process.on('SIGUSR1', () => {});

const { job, environment } = (await json(process.stdin)) as { job: AccountJob; environment: Record<string, string> };
process.stdout.write(JSON.stringify(await performAccountJob(job, environment)));
