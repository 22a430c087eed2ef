import { existsSync } from 'node:fs';
import { CHECKOUT_LIMITS } from '@/common/limits';
import { redact } from '@/guard/audit/redact';
import { messageOf } from '@/guard/errors';
import type {
  AccountJob,
  AccountJobInput,
  AccountJobName,
  AccountJobReply,
  AccountJobResult,
  InCheckout,
} from '../protocol/account-jobs';
import { run } from '../run';
import { describeChanges } from './changes';
import { gitEnvironment } from './git-environment';
import { makePatch } from './patch';
import { commitAndPush } from './push';
import { explained, listBranches, TokenNeeded } from './remote';
import { removeCheckout } from './remove';
import { SessionRepo } from './session-repo';
import type { Shell } from './shell';
import { unsavedWork } from './unsaved';
import { openWork, type Work } from './work';

const STEP_MS = 120_000;

type Handlers = { [Name in AccountJobName]: (input: AccountJobInput<Name>) => Promise<AccountJobResult<Name>> };

/** Runs as the account. `environment` is what every program of the account starts with. */
export async function performAccountJob(
  job: AccountJob,
  environment: Record<string, string>,
): Promise<AccountJobReply> {
  try {
    return { result: await perform(handlersFor(job, environment), job.name, job.input) };
  } catch (error) {
    return {
      failure: redact(
        messageOf(error),
        job.secrets.map(({ text }) => text),
      ).slice(0, 2000),
      needsToken: error instanceof TokenNeeded,
    };
  }
}

function perform<Name extends AccountJobName>(
  handlers: Handlers,
  name: Name,
  input: unknown,
): Promise<AccountJobResult<Name>> {
  return handlers[name](input as AccountJobInput<Name>);
}

/** What needs zod is imported late: each job is a new process, and zod takes nearly as long to load as Node. */
function handlersFor({ git, variables, secrets }: AccountJob, environment: Record<string, string>): Handlers {
  const home = String(environment.HOME);
  const env = { ...environment, ...gitEnvironment(git, home), ...variables };
  const shell: Shell = (command, options) =>
    run(command, { timeoutMs: STEP_MS, ...options, env: { ...env, ...options?.env } });
  const placeOf = ({ folder }: { folder: string }): SessionRepo => new SessionRepo(shell, home, folder);
  const workOf = (input: InCheckout): Promise<Work> => openWork(placeOf(input), input, secrets);
  return {
    async signedIn() {
      const agents = Object.values((await import('@/guard/agents')).AGENTS);
      return Object.fromEntries(
        agents.map(({ id, supervised }) => [id, supervised.signIn.isSignedIn(home, variables)]),
      );
    },
    listBranches: () =>
      listBranches(shell, String(git.repository)).then(
        (branches) => branches.slice(0, CHECKOUT_LIMITS.branches).map(({ name }) => name),
        (error: unknown) => Promise.reject(explained(error, git, 'read')),
      ),
    changes: async (input) => describeChanges(await workOf(input), input),
    patch: async (input) => makePatch(await workOf(input), git.repository),
    push: async (input) => ({ commit: await commitAndPush(await workOf(input), git, input) }),
    async showCheckpoint(input) {
      const [work, { showCheckpoint }] = await Promise.all([workOf(input), import('./checkpoints/show')]);
      return showCheckpoint(work, input.checkpoint);
    },
    async saveBeforeRestore(input) {
      const { saveBeforeRestore } = await import('./checkpoints/restore');
      return saveBeforeRestore(placeOf(input), input.checkpoint);
    },
    async restore(input) {
      const { restoreCheckpoint } = await import('./checkpoints/restore');
      await restoreCheckpoint(placeOf(input), input.checkpoint, input.present);
      return null;
    },
    unsavedWork: async (input) =>
      existsSync(placeOf(input).workspace)
        ? unsavedWork(await workOf(input), input.branch, git.repository)
        : { items: [], fingerprint: '' },
    removeCheckout: (input) => removeCheckout(placeOf(input), input.mirrorOf).then(() => null),
  };
}
