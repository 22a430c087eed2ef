import type { Hit } from '@/guard/types';
import { OPERATION_SCHEMAS } from '../protocol/supervisor';

/** An account has no sudo, so the only change to the machine worth asking for is one that the supervisor can make. */
export function systemChangeOf(asks: Hit[]): { aptPackages?: string[]; refusal?: string } {
  const changes = asks.flatMap(({ ruleId, findings }) =>
    findings.flatMap(({ systemChange }) => (systemChange ? [{ ruleId, ...systemChange }] : [])),
  );
  if (changes.length === 0) return {};
  const names = [...new Set(changes.flatMap((change) => change.aptPackages ?? []))];
  if (changes.every((change) => change.aptPackages) && OPERATION_SCHEMAS.installPackages.safeParse({ names }).success)
    return { aptPackages: names };
  return {
    refusal: `agent-guard refused this call (${changes[0]?.ruleId}): this account cannot change the system, even with approval. For Debian packages, run \`sudo apt-get install -y NAME…\` with no other option, and an owner will be asked. Otherwise install into the project or your home.`,
  };
}
