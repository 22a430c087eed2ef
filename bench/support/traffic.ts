// Made-up rules and calls in roughly the mix that coding agents produce.

import type { Action } from '@/common/actions';
import type { Rule } from '@/guard/rules/schemas';
import type { ToolCall } from '@/guard/types';

export interface SampleCall extends Pick<ToolCall, 'tool' | 'input'> {
  summary: string;
  error?: string;
  /** The rule that fires on it. */
  rule?: Rule & { action: Action };
}

const ACTIONS: Action[] = ['nudge', 'monitor', 'nudge', 'nudge', 'monitor', 'nudge', 'deny', 'nudge', 'ask', 'block'];
const PROGRAMS = ['deployctl', 'dbadmin', 'flags', 'tenantctl', 'queuectl', 'cdn', 'billing', 'search-index'];
const VERBS = ['sync', 'purge', 'migrate', 'rollout', 'reindex', 'rotate', 'drain'];

export function sampleRules(count: number, added: string): (Rule & { action: Action })[] {
  return Array.from({ length: count }, (_, index) => {
    const words = `${PROGRAMS[index % PROGRAMS.length]} ${VERBS[index % VERBS.length]}-${index}`;
    return {
      id: words.replace(' ', '-'),
      action: ACTIONS[index % ACTIONS.length] ?? 'monitor',
      tool: 'Bash',
      match: 'commands',
      any: [`^${words}( |$)`],
      message: `Run \`${words} --plan\` first, and read what it would change.`,
      meta: { why: `Agents ran ${words} without a plan, and had to undo it.`, added },
      examples: { should_fire: [`${words} --now`] },
    };
  });
}

/** The same numbers on every run. */
export function seededRandom(): () => number {
  let state = 1;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

const COMMANDS: ((file: string, n: number) => string)[] = [
  () => 'git status --short',
  (file) => `git diff HEAD -- ${file}`,
  (file, n) => `git add ${file} && git commit -m "Fix the rounding of order ${n}"`,
  (file, n) => `sed -n '${n},${n + 40}p' ${file}`,
  (_, n) => `grep -rn "handleOrder${n}" src --include='*.ts' | head -20`,
  (file) => `npx vitest run ${file} 2>&1 | tail -40`,
  (_, n) => `cd packages/api && npm run build -- --filter part${n}`,
  (_, n) => `find . -name '*${n}.json' -not -path './node_modules/*' | xargs wc -l`,
  (file, n) => `python3 - <<'EOF'\nimport pathlib\nprint(len(pathlib.Path("${file}").read_text()) + ${n})\nEOF`,
  (_, n) => `rm -rf dist/cache-${n} && mkdir -p dist`,
];

export function sampleCall(random: () => number, rules: SampleCall['rule'][]): SampleCall {
  const pick = <Item>(items: Item[], at = random()): Item => items[Math.floor(at * items.length)] as Item;
  const number = Math.floor(random() * 5000);
  const file = `src/orders/part${number}.ts`;
  const bash = (command: string, more: Partial<SampleCall> = {}): SampleCall => ({
    tool: 'Bash',
    input: { command, description: 'Check the change' },
    summary: command,
    ...more,
  });
  const kind = random();
  if (kind < 0.2) return { tool: 'Read', input: { file_path: file }, summary: file };
  if (kind < 0.3)
    return { tool: 'Edit', input: { file_path: file, old_string: 'floor', new_string: 'round' }, summary: file };
  if (kind < 0.305) return bash(`python ${file}.py`, { error: 'Exit code 127\nbash: python: command not found' });
  if (kind < 0.307) return bash('docker-compose up -d', { error: 'Exit code 1\nCannot connect to the Docker daemon' });
  // A few rules fire often, and the last tenth never.
  const rule = kind < 0.37 ? pick(rules, 0.9 * random() ** 2) : undefined;
  if (!rule) return bash(pick(COMMANDS)(file, number));
  const error = random() < 0.55 ? 'Exit code 1\nerror: no plan' : undefined;
  return bash(`${rule.examples?.should_fire?.[0]} ${number}`, { rule, error });
}
