import { CONNECT_TOOL } from '@/common/policy/names';
import { Refusal } from '../../errors';
import {
  ACCOUNT_JOBS,
  type AccountJob,
  type AccountJobInput,
  type AccountJobName,
  type AccountJobResult,
  accountJobReplySchema,
  accountJobSchema,
} from '../../protocol/account-jobs';
import type { Snapshot } from '../../protocol/snapshot';
import type { App } from '../app';
import { Queue } from '../queue';
import { remember } from '../remember';
import { loadSessionSecrets, type WorkContext } from './session-secrets';

/** For one person. Each job is a process. */
const AT_ONCE = 3;
const ONLINE_JOBS: AccountJobName[] = ['push', 'unsavedWork'];

const queues = new Map<string, Queue>();

/** Has something done as the person's account. A failure that a git token would mend names the field `token`. */
export async function runAccountJob<Name extends AccountJobName>(
  app: App,
  work: WorkContext,
  name: Name,
  input: AccountJobInput<Name>,
): Promise<AccountJobResult<Name>> {
  const job = await prepareJob(app, work, name, input);
  const queue = remember(queues, work.personId, () => new Queue('This account', AT_ONCE));
  // Git runs programs that a checkout names. So a job in one is sandboxed, and a removed person's can only be deleted.
  const isRemoval = name === 'removeCheckout';
  const folder = 'folder' in input && !isRemoval ? String(input.folder) : undefined;
  const operation = {
    personId: work.personId,
    job,
    folder,
    evenIfRetired: isRemoval,
  };
  return resultOf(name, await queue.run(() => app.supervisor.run('runAccountJob', operation)));
}

export async function prepareJob<Name extends AccountJobName>(
  app: App,
  work: WorkContext,
  name: Name,
  input: AccountJobInput<Name>,
): Promise<AccountJob> {
  const { git, variables, secrets } = await loadSessionSecrets(app, work);
  const networkRules = ONLINE_JOBS.includes(name) ? await networkRulesOf(app, work) : undefined;
  return accountJobSchema.parse({
    name,
    input: ACCOUNT_JOBS[name].input.parse(input),
    git,
    variables,
    secrets,
    networkRules,
  });
}

async function networkRulesOf({ db }: App, { snapshotHash }: WorkContext): Promise<Snapshot['rules']> {
  const stored = snapshotHash && (await db.snapshot.findUnique({ where: { hash: snapshotHash } }));
  const { rules }: Pick<Snapshot, 'rules'> = stored ? JSON.parse(stored.content) : { rules: [] };
  return rules.filter(({ tool }) => tool?.includes(CONNECT_TOOL));
}

export function resultOf<Name extends AccountJobName>(name: Name, output: unknown): AccountJobResult<Name> {
  const reply = accountJobReplySchema.safeParse(output).data;
  if (reply && 'failure' in reply)
    throw new Refusal('conflict', reply.failure, reply.needsToken ? [{ path: 'token', message: reply.failure }] : []);
  const result = ACCOUNT_JOBS[name].result.safeParse(reply?.result);
  if (!result.success) throw new Refusal('conflict', 'The account gave an answer that could not be read.');
  return result.data as AccountJobResult<Name>;
}
