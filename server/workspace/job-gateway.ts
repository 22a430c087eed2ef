import { compilePolicy } from '@/guard/engine';
import { judgeConnection, withNetworkRules } from '@/guard/network';
import type { ExpandedRule } from '@/guard/rules/schemas';
import { localWorld } from '@/guard/world';
import { Dialer } from '../gateway/dialer';
import { Gateway } from '../gateway/gateway';
import { ProxySettings } from '../gateway/proxy';
import { Surroundings } from '../gateway/surroundings';
import type { AccountJob } from '../protocol/account-jobs';
import type { OwnNetwork } from '../sandbox/network';

/** Lets a job reach what its session could reach unasked. Nobody is there to ask, or to tell. */
export function openJobGateway(
  network: OwnNetwork,
  job: AccountJob,
  environment: Record<string, string>,
): Promise<void> {
  const policy = compilePolicy({ rules: withNetworkRules((job.networkRules ?? []) as ExpandedRule[]) });
  const home = String(environment.HOME);
  const world = localWorld({ workspace: home, home, env: {}, protectedPaths: [] });
  const surroundings = new Surroundings(network.description, {
    repository: job.git.repository,
    urls: [],
    services: [],
  });
  const gateway = new Gateway(new Dialer(new ProxySettings(environment, job.variables)), {
    async admits(to, address) {
      // What a job pushes is a person's own wish, so it may use SSH.
      const connection = { ...surroundings.describe(to, 'process', address), gitSsh: false };
      const { decision } = judgeConnection(connection, policy, world);
      return decision === 'allow' || decision === 'nudge';
    },
  });
  return gateway.open(network, surroundings.onLoopback);
}
