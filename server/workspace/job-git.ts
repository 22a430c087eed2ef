import { BRANCH_PREFIX } from '@/guard/git-host/calls';
import { Dialer } from '../gateway/dialer';
import { GitGateway } from '../gateway/git/gateway';
import { listenForGit } from '../gateway/git/listener';
import type { PushRuling } from '../gateway/git/push';
import { ProxySettings } from '../gateway/proxy';
import type { AccountJob, AccountJobInput } from '../protocol/account-jobs';
import { isSameRepository, webAddressOf } from '../protocol/web-address';
import { machineNetwork, type SandboxNetwork } from '../sandbox/network';
import type { GitRoute } from './git-environment';

const REFUSAL = "agent-guard: this job may only read from the git host, or push the session's branch.";

/** A checkout can make git run programs of the agent's. So a job's git has no token either, and can do only the job. */
export async function openJobGit(
  job: AccountJob,
  repository: string,
  environment: Record<string, string>,
  network: SandboxNetwork = machineNetwork,
): Promise<{ route: GitRoute; close(): void }> {
  const variables = { ...environment, ...job.variables };
  const dialer = new Dialer(new ProxySettings(variables));
  const pushedRef = job.name === 'push' && BRANCH_PREFIX + (job.input as AccountJobInput<'push'>).branch;
  const listener = await listenForGit(repository, network, variables);
  const gateway = new GitGateway(listener, {
    variables,
    token: job.git.token,
    dial: (to) => dialer.dial(to),
    warden: {
      async judgePush(push): Promise<PushRuling> {
        const isOurs = isSameRepository(push.repository, webAddressOf(repository));
        return isOurs && push.updates.every(({ ref, to }) => ref === pushedRef && to) ? {} : { refusal: REFUSAL };
      },
      judgeRequest: async () => ({ refusal: REFUSAL }),
    },
  });
  return { route: listener.route, close: () => gateway.close() };
}
