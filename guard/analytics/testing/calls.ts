import type { PastCall } from '@/common/analytics';
import { EXAMPLE_WORLD } from '../../rules/examples';

/** It failed if it has an error. */
export function ran(command: string, error?: string, session = 'one'): PastCall {
  const outcome = error === undefined ? 'ok' : 'failed';
  return { tool: 'Bash', input: { command }, cwd: EXAMPLE_WORLD.workspace, summary: command, session, outcome, error };
}

export function times<Item>(count: number, make: (index: number) => Item | Item[]): Item[] {
  return Array.from({ length: count }, (_, index) => make(index)).flat() as Item[];
}
