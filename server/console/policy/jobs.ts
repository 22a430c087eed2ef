import { compilePolicy, type Policy } from '@/guard/engine';
import { connectionOf, judgeConnection, judgeWithHosts } from '@/guard/network';
import { readCall } from '@/guard/reader';
import { EXAMPLE_WORLD } from '@/guard/rules/examples';
import { findFaults } from '@/guard/rules/faults';
import type { ExpandedRule } from '@/guard/rules/schemas';
import { MISTAKE_JOBS } from '../mistakes/jobs';
import type { Trial, TrialView } from './schemas';

let last: { source: string; policy: Policy } | undefined;

/** The test box asks about the same rules at every pause in typing. */
function compiled(rules: ExpandedRule[]): Policy {
  const source = JSON.stringify(rules);
  if (last?.source !== source) last = { source, policy: compilePolicy({ rules }) };
  return last.policy;
}

/** All that compiles or runs someone's regex. None of it runs on the console's own thread. */
export const JOBS = {
  findFaults,
  ...MISTAKE_JOBS,
  judge({ rules, call }: { rules: ExpandedRule[]; call: Trial['call'] }): TrialView {
    const located = { ...call, cwd: EXAMPLE_WORLD.workspace };
    const commands = call.tool === 'Bash' ? readCall(located, EXAMPLE_WORLD).commands : [];
    const connection = connectionOf({ ...call, input: { port: 443, ...call.input } });
    const policy = compiled(rules);
    return {
      ...(connection
        ? judgeConnection(connection, policy, EXAMPLE_WORLD)
        : judgeWithHosts(located, policy, EXAMPLE_WORLD)),
      commands: commands.slice(0, 50).map(({ text }) => text),
    };
  },
};
export type Jobs = typeof JOBS;
