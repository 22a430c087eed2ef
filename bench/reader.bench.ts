// How the processor time to judge a call grows with its size.
import { homedir } from 'node:os';
import { compilePolicy, judge } from '@/guard/engine';
import { DEFAULT_PACKS } from '@/guard/rules/expand';
import { localWorld } from '@/guard/world';
import { LARGE_CALLS } from './large-calls';
import { report } from './report';

const policy = compilePolicy({ extends: DEFAULT_PACKS, rules: [] });
const world = localWorld({ workspace: '/home/agent/project', home: homedir(), env: {} });

function milliseconds([tool, input]: [string, Record<string, unknown>]): number {
  const times = Array.from({ length: 7 }, () => {
    const start = process.cpuUsage();
    const { hits, errors } = judge({ tool, input, cwd: world.workspace }, policy, world);
    if (errors.length > 0 || hits.some(({ ruleId }) => ruleId === 'unreadable-command')) throw new Error('Not read');
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

for (const { name, largest, call } of LARGE_CALLS) {
  const [large, small] = [milliseconds(call(largest)), milliseconds(call(largest / 10))];
  report(`Judging ${largest / 1000} KB: ${name}`, large, 'ms', { atMost: 1000 });
  // Below a millisecond, a ratio is only noise.
  report('  against one a tenth of the size', large / Math.max(small, 1), 'times', { atMost: 25 });
}
