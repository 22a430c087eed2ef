import { randomUUID } from 'node:crypto';
import { closeSync, openSync } from 'node:fs';
import path from 'node:path';
import { ROOT_ENVIRONMENT } from '../protocol/drop';
import type { Layout } from '../protocol/layout';
import type { OperationInput } from '../protocol/supervisor';
import { run } from '../run';
import { aroundOwner, removeSandboxSockets } from '../sandbox/sandbox';
import { accountEnvironment, ensureAccount, retiredAccount } from './accounts';
import type { Host } from './host';
import { killProcesses, marked, markedAs } from './processes';
import { describeSandbox } from './sandboxes';

/** Whatever touches an agent's files runs as its account. Root passes the job on unread. */
export async function runAccountJob(host: Host, input: OperationInput<'runAccountJob'>): Promise<unknown> {
  const id = randomUUID();
  try {
    return JSON.parse(await spawnJob(host, id, input));
  } finally {
    await killProcesses(markedAs(id));
  }
}

/** The reply goes to a file, which is locked while the job runs. So both outlive the console and the supervisor. */
export async function runDurableJob(host: Host, { id, ...input }: OperationInput<'runDurableJob'>): Promise<void> {
  const file = host.layout.jobReply(id);
  // This fails if the console has given up on the job: `awaitDurableJob` has then made the file.
  const outputTo = openSync(file, 'wx', 0o600);
  try {
    await run(['flock', '1'], { env: ROOT_ENVIRONMENT, outputTo });
    await spawnJob(host, id, input, outputTo);
  } finally {
    await killProcesses(markedAs(id)).finally(() => closeSync(outputTo));
  }
}

/** Waits until nothing of the job runs. The reply is empty if the job was killed, or the machine has restarted. */
export async function awaitDurableJob(layout: Layout, id: string): Promise<string> {
  const file = layout.jobReply(id);
  const reply = await run(['flock', file, 'cat', file], { env: ROOT_ENVIRONMENT });
  await killProcesses(markedAs(id));
  return reply;
}

async function spawnJob(
  host: Host,
  id: string,
  { personId, job, folder, evenIfRetired }: OperationInput<'runAccountJob'>,
  outputTo?: number,
): Promise<string> {
  const { layout, runtime, settings } = host;
  const retired = evenIfRetired ? retiredAccount(layout, personId) : undefined;
  const account = retired ?? (await ensureAccount(layout, personId));
  // No program from a retired account's home is run.
  const environment = { ...accountEnvironment(host, account), ...(retired && ROOT_ENVIRONMENT) };
  const program = [runtime.node, path.join(runtime.folder, 'dist/account-job.js')];
  const sandbox = folder ? describeSandbox(host, id, account, { home: 'throwaway', folder }) : undefined;
  const command = [
    ...marked(id, settings.processesPerAccount),
    ...(sandbox ? aroundOwner(sandbox) : ['setpriv', '--no-new-privs', '--']),
    ...[...program, JSON.stringify({ account, description: sandbox })],
  ];
  const input = JSON.stringify({ job, environment, stores: layout.checkpointsOf(account.name) });
  return run(command, { env: ROOT_ENVIRONMENT, input, outputTo }).finally(() => removeSandboxSockets(layout, id));
}
