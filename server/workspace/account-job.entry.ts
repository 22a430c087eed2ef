import path from 'node:path';
import { json } from 'node:stream/consumers';
import type { AccountJob } from '../protocol/account-jobs';
import type { SandboxDescription } from '../sandbox/description';
import { storedFor } from '../sandbox/home';
import { dropRoot, Sandbox } from '../sandbox/sandbox';
import { type JobAccount, performAccountJob } from './account-jobs';

// An agent's `pkill node` misses this name, and its SIGUSR1 opens no inspector.
process.title = 'ag-job';
process.on('SIGUSR1', () => {});

// It starts as root, and reads the job only once it has left root. The account cannot read such a process's memory,
// which will hold the git token. A job in a checkout first opens its sandbox.
const start: Pick<SandboxDescription, 'account'> & { description?: SandboxDescription } = JSON.parse(
  String(process.argv[2]),
);
const { description } = start;
const sandbox = description && (await Sandbox.open(description));
dropRoot(description ?? { account: start.account, backEnd: 'account' });

const { job, ...account } = (await json(process.stdin)) as { job: AccountJob } & JobAccount;
// Imported late, as it brings the engine with it.
if (sandbox?.ownNetwork && job.networkRules)
  await (await import('./job-gateway')).openJobGateway(sandbox.ownNetwork, job, account.environment);
const stored = description && storedFor(description);
const place = stored && { sandbox, stores: path.dirname(stored.store), storedHome: stored.personsHome };
const reply = await performAccountJob(job, { ...account, ...place });
sandbox?.close();
// A gateway would keep it running.
process.stdout.write(JSON.stringify(reply), () => process.exit());
