import path from 'node:path';
import { CHECKOUT_LIMITS } from '@/common/limits';
import { redact, redactDeep } from '@/guard/audit/redact';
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
import type { Sandbox } from '../sandbox/sandbox';
import { describeChanges } from './changes';
import { isGitCheckpoint } from './git-checkpoints/store';
import { type GitRoute, gitEnvironment } from './git-environment';
import { makePatch } from './patch';
import { commitAndPush } from './push';
import { explained, listBranches, TokenNeeded } from './remote';
import { removeCheckout } from './remove';
import { hasCheckout, SessionRepo } from './session-repo';
import type { Shell } from './shell';
import { unsavedWork } from './unsaved';
import { openWork, type Work } from './work';

const STEP_MS = 120_000;
const REACH_GIT_HOST: AccountJobName[] = ['listBranches', 'patch', 'push', 'unsavedWork'];

type Handlers = { [Name in AccountJobName]: (input: AccountJobInput<Name>) => Promise<AccountJobResult<Name>> };

export interface JobAccount {
  /** What every program of the account starts with. */
  environment: Record<string, string>;
  /** The folder that holds the checkpoints of its sessions. */
  stores: string;
  /** The person's home, on the same mount. */
  storedHome?: string;
  /** Where its programs run, if it works in a checkout. */
  sandbox?: Sandbox;
}

/** Runs as the account. */
export async function performAccountJob(job: AccountJob, account: JobAccount): Promise<AccountJobReply> {
  const { repository } = job.git;
  const gateway =
    repository && REACH_GIT_HOST.includes(job.name)
      ? await (await import('./job-git')).openJobGit(job, repository, account.environment, account.sandbox?.network)
      : undefined;
  try {
    return { result: await perform(handlersFor(job, account, gateway?.route), job.name, job.input) };
  } catch (error) {
    return {
      failure: redact(
        messageOf(error),
        job.secrets.map(({ text }) => text),
      ).slice(0, 2000),
      needsToken: error instanceof TokenNeeded,
    };
  } finally {
    gateway?.close();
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
function handlersFor(
  { git, variables, secrets }: AccountJob,
  { environment, stores, storedHome, sandbox }: JobAccount,
  route?: GitRoute,
): Handlers {
  const home = String(environment.HOME);
  const env = { ...environment, ...gitEnvironment(git, home, route), ...variables };
  const start: Shell =
    sandbox?.shell(env) ?? ((command, options) => run(command, { ...options, env: { ...env, ...options?.env } }));
  const shell: Shell = (command, options) => start(command, { timeoutMs: STEP_MS, ...options });
  const repoOf = ({ folder }: { folder: string }): SessionRepo =>
    new SessionRepo(shell, home, folder, path.join(stores, path.basename(folder)), storedHome);
  const workOf = (input: InCheckout): Promise<Work> => openWork(repoOf(input), input, secrets);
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
      if (isGitCheckpoint(input.checkpoint))
        return (await import('./git-checkpoints/show')).showCommit(await workOf(input), input.checkpoint);
      const texts = secrets.map(({ text }) => text);
      return (await import('./checkpoints/show')).showChanges(repoOf(input), input, texts);
    },
    async restore(input) {
      const restored = await (await import('./checkpoints/restore')).restoreForPerson(repoOf(input), input);
      return redactDeep(
        restored,
        secrets.map(({ text }) => text),
      );
    },
    unsavedWork: async (input) =>
      hasCheckout(repoOf(input).workspace, repoOf(input).store)
        ? unsavedWork(await workOf(input), input.branch, git.repository)
        : { items: [], fingerprint: '' },
    removeCheckout: (input) => removeCheckout(repoOf(input), input.mirrorOf).then(() => null),
  };
}
