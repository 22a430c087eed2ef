import { json } from 'node:stream/consumers';
import type { AccountJob } from '../protocol/account-jobs';
import { type JobAccount, performAccountJob } from './account-jobs';

// An agent's `pkill node` misses this name, and its SIGUSR1 opens no inspector.
process.title = 'ag-job';
process.on('SIGUSR1', () => {});

const { job, ...account } = (await json(process.stdin)) as { job: AccountJob } & JobAccount;
process.stdout.write(JSON.stringify(await performAccountJob(job, account)));
