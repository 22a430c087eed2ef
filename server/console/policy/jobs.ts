import { compilePolicy, judge } from '@/guard/engine';
import { EXAMPLE_WORLD, findFaults } from '@/guard/rules/faults';
import type { ExpandedRule } from '@/guard/rules/schemas';
import { readCall } from '@/guard/shell';
import { MISTAKE_JOBS } from '../mistakes/jobs';
import type { Trial, TrialView } from './schemas';

/** All that compiles or runs someone's regex. None of it runs on the console's own thread. */
export const JOBS = {
  findFaults,
  ...MISTAKE_JOBS,
  judge({ rules, call }: { rules: ExpandedRule[]; call: Trial['call'] }): TrialView {
    const located = { ...call, cwd: EXAMPLE_WORLD.workspace };
    const commands = call.tool === 'Bash' ? readCall(located, EXAMPLE_WORLD).commands : [];
    return {
      ...judge(located, compilePolicy({ rules }), EXAMPLE_WORLD),
      commands: commands.slice(0, 50).map(({ text }) => text),
    };
  },
};
export type Jobs = typeof JOBS;
