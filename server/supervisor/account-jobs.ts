import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { asUser, ROOT_ENVIRONMENT } from '../protocol/drop';
import type { OperationInput } from '../protocol/supervisor';
import { run } from '../run';
import { accountEnvironment, ensureAccount } from './accounts';
import type { Host } from './host';
import { killProcesses, marked, markedAs } from './processes';

/** Whatever touches an agent's files runs as its account. Root passes the job on unread. */
export async function runAccountJob(host: Host, { personId, job }: OperationInput<'runAccountJob'>): Promise<unknown> {
  const { layout, runtime, settings } = host;
  const account = await ensureAccount(layout, personId);
  const id = randomUUID();
  const command = [
    ...marked(id, settings.processesPerAccount),
    ...asUser(account.uid),
    runtime.node,
    path.join(runtime.folder, 'dist/account-job.js'),
  ];
  const input = JSON.stringify({ job, environment: accountEnvironment(host, account) });
  try {
    return JSON.parse(await run(command, { env: ROOT_ENVIRONMENT, input }));
  } finally {
    await killProcesses(markedAs(id));
  }
}
