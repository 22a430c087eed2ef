import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

export interface Case {
  /** The rule that decides, or `pass` where none stops the call. */
  expected: string;
  line: string;
}

export const FIXTURES = path.join(import.meta.dirname, '../fixtures');

/**
 * Model-labelled calls, one a line, below a `## ` heading that gives the expected result. A line is a shell command with
 * `⏎` for a line break, or `@Tool {input}`. They assume `busyRepository`, with its home written /home/agent.
 */
export function parseCases(text: string): Case[] {
  let expected = '';
  return text.split('\n').flatMap((line) => {
    if (line.startsWith('## ')) expected = line.slice(3);
    return line === '' || line.startsWith('## ') ? [] : [{ expected, line }];
  });
}

export function readCases(): Case[] {
  return readdirSync(FIXTURES).flatMap((file) => parseCases(readFileSync(path.join(FIXTURES, file), 'utf8')));
}

export function callOf({ line }: Case, home = '/home/agent'): { tool: string; input: Record<string, unknown> } {
  const text = line.replaceAll('/home/agent', home);
  const [, tool, input] = /^@(\w+) (.*)/.exec(text) ?? [];
  return tool && input
    ? { tool, input: JSON.parse(input) }
    : { tool: 'Bash', input: { command: text.replaceAll('⏎', '\n') } };
}
