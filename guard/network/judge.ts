import { NETWORK_RULE_PREFIX } from '@/common/policy/names';
import { judge, type Policy, verdictOf } from '../engine';
import type { Hit, ToolCall, Verdict } from '../types';
import type { World } from '../world';
import { type Connection, connectCall, connectionSchema } from './connection';
import { hostsNamedIn } from './named-hosts';
import { networkRuleId } from './rules';

/** The engine's verdict on a `Connect` call. The gateway is a boundary, so here a fault blocks. Never throws. */
export function judgeConnection(connection: Connection, policy: Policy, world: World): Verdict {
  const verdict = judge(connectCall(connection, world.workspace), policy, world);
  const isSound =
    connectionSchema.safeParse(connection).success &&
    policy.rules.some(({ source }) => source.id === networkRuleId('forbidden')) &&
    !verdict.errors.some(({ ruleId }) => ruleId?.startsWith(NETWORK_RULE_PREFIX));
  return isSound ? verdict : verdictOf([FAULT], verdict.errors);
}

/** A call's own verdict, together with those on the hosts that it names. */
export function judgeWithHosts(call: ToolCall, policy: Policy, world: World): Verdict {
  const { hits, errors } = judge(call, policy, world);
  const byRule = new Map(hits.map((hit) => [hit.ruleId, hit]));
  for (const connection of hostsNamedIn(call, world)) {
    for (const hit of judgeConnection(connection, policy, world).hits) {
      const earlier = byRule.get(hit.ruleId)?.findings ?? [];
      byRule.set(hit.ruleId, { ...hit, findings: [...earlier, ...hit.findings] });
    }
  }
  return verdictOf([...byRule.values()], errors);
}

const FAULT: Hit = {
  ruleId: networkRuleId('forbidden'),
  action: 'block',
  severity: 0,
  message: 'The network list could not be applied, so the connection was refused.',
  decidedBy: 'owners',
  findings: [],
};

/** Refused even in a dry run. */
export function isForbidden({ hits }: Verdict): boolean {
  return hits.some(({ ruleId }) => ruleId === networkRuleId('forbidden'));
}

/** Refused and counted, but neither the agent nor a person is told. */
export function isTelemetry({ hits }: Verdict): boolean {
  return hits[0]?.ruleId === networkRuleId('telemetry');
}
