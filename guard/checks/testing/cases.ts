import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

export interface Case {
  /** The rule whose table it is in. */
  ruleId: string;
  decision: string;
  /** What the rule's first finding says. A call that is allowed has none. */
  detail: string | undefined;
  line: string;
}

const CHECKS_FOLDER = path.join(import.meta.dirname, '..');
const SUFFIX = '.cases.txt';

/**
 * A table has one call a line, below a heading such as `## ask: It erases a disk.` or `## allow`. A line is a shell command
 * with `⏎` for a line break, or `@Tool {input}`. They assume `busyRepository`, with its home written /home/agent.
 */
function readTable(file: string): Case[] {
  const ruleId = path.basename(file, SUFFIX);
  const cases: Case[] = [];
  let decision = '';
  let detail: string | undefined;
  for (const line of readFileSync(path.join(CHECKS_FOLDER, file), 'utf8').split('\n')) {
    const heading = /^## (\w+)(?:: (.*))?$/.exec(line);
    if (heading) [, decision = '', detail] = heading;
    else if (line) cases.push({ ruleId, decision, detail, line });
  }
  return cases;
}

export function readCases(): Case[] {
  const files = readdirSync(CHECKS_FOLDER, { recursive: true, encoding: 'utf8' });
  return files
    .filter((file) => file.endsWith(SUFFIX))
    .sort()
    .flatMap(readTable);
}

export function callOf({ line }: Case, home = '/home/agent'): { tool: string; input: Record<string, unknown> } {
  const text = line.replaceAll('/home/agent', home);
  const [, tool, input] = /^@(\w+) (.*)/.exec(text) ?? [];
  return tool && input
    ? { tool, input: JSON.parse(input) }
    : { tool: 'Bash', input: { command: text.replaceAll('⏎', '\n') } };
}
