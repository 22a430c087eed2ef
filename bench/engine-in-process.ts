// Run by engine.bench.ts.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { compilePolicy, judge } from '@/guard/engine';
import { DEFAULT_PACKS } from '@/guard/rules/expand';
import type { Rule } from '@/guard/rules/schemas';
import { localWorld } from '@/guard/world';
import samples from './fixtures/commands.json';
import { millisecondsOf, percentile, report } from './report';

const CALLS = 50_000;
const corpus = process.argv[2] ?? process.env.BENCH_COMMANDS;
const commands: string[] = corpus
  ? readFileSync(corpus, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).tool_input.command)
  : samples;

const PROGRAMS = ['git', 'npm', 'docker', 'kubectl', 'terraform', 'psql', 'curl', 'python3?', 'sed', 'aws'];
const SHAPES = [
  String.raw`\bPROGRAM\s+(push|publish|apply|destroy)\b`,
  String.raw`(?i)\bPROGRAM\b[^\n]*\b(prod|production|live)\b`,
  String.raw`(?:^|[;|&(])\s*(?:\w+=\S*\s+){0,8}PROGRAM\s+-[a-z]*f\b`,
  String.raw`\bPROGRAM\b[^|]*\|\s*(sudo\s+)?(sh|bash)\b`,
  String.raw`^PROGRAM\b(?!.*--dry-run).* --(force|all|yes)\b`,
];
const userRules = PROGRAMS.flatMap((program) => SHAPES.map((shape) => shape.replace('PROGRAM', program))).map(
  (pattern, index): Rule => ({
    id: `rule-${index}`,
    action: 'monitor',
    any: [pattern],
    match: index % 2 ? 'commands' : 'text',
  }),
);

// A folder that is not there, as in a replay, so that git is never started. That cost is measured apart, below.
const world = localWorld({ workspace: '/home/agent/project', home: homedir(), env: process.env });

function measure(name: string, rules: Rule[], target: number): void {
  const policy = compilePolicy({ extends: DEFAULT_PACKS, rules });
  if (policy.errors[0]) throw new Error(policy.errors[0].message);
  const time = (index: number): number => {
    const call = { tool: 'Bash', input: { command: commands[index % commands.length] }, cwd: world.workspace };
    const start = performance.now();
    judge(call, policy, world);
    return performance.now() - start;
  };
  for (let index = 0; index < CALLS / 5; index++) time(index);
  const before = process.cpuUsage();
  const times = Array.from({ length: CALLS }, (_, index) => time(index));
  const { user, system } = process.cpuUsage(before);
  report(`${name}: processor time for each`, (user + system) / CALLS, 'µs');
  report(`${name}: commands a second`, (CALLS * 1000) / times.reduce((a, b) => a + b), '/s', { atLeast: target });
  report(`${name}: p99`, percentile(times, 99), 'ms', { atMost: 1 });
}

measure('Default packs', [], 20_000);
measure(`Default packs and ${userRules.length} regexes`, userRules, 8000);

const here = localWorld({ workspace: process.cwd(), home: homedir(), env: process.env });
const discard = { tool: 'Bash', input: { command: 'git checkout -- README.md' }, cwd: here.workspace };
const defaults = compilePolicy({ extends: DEFAULT_PACKS, rules: [] });
const looks: number[] = [];
for (let round = 0; round < 21; round++) looks.push(await millisecondsOf(() => judge(discard, defaults, here)));
report('A call that needs a look at the repository: median', percentile(looks, 50), 'ms');
