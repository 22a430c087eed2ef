import type { Rule } from '@/guard/rules/schemas';

export interface Target extends Pick<Rule, 'tool' | 'field' | 'match'> {
  label: string;
  /** Starts a sentence that a pattern ends. */
  subject: string;
  sample: string;
}

/** What most rules look at. */
export const TARGETS = {
  commands: { label: 'Shell commands', subject: 'A command', sample: 'npm publish', tool: 'Bash', match: 'commands' },
  line: { label: 'The command line as written', subject: 'The command line', sample: 'DROP TABLE', tool: 'Bash' },
  read: {
    label: 'Files that are read',
    subject: 'The path read',
    sample: 'customers/',
    tool: 'Read',
    field: 'file_path',
  },
  write: {
    label: 'Files that are written',
    subject: 'The path written',
    sample: 'migrations/',
    tool: 'Write|Edit',
    field: 'file_path',
  },
  fetch: {
    label: 'Web fetches',
    subject: 'The address fetched',
    sample: 'pastebin.com',
    tool: 'WebFetch',
    field: 'url',
  },
} satisfies Record<string, Target>;
export type TargetName = keyof typeof TARGETS;

export function targetOf({ tool = '*', field = 'command', match = 'text' }: Omit<Rule, 'id'>): TargetName | undefined {
  const meant = tool === '*' && field === 'command' ? 'Bash' : tool;
  return (Object.keys(TARGETS) as TargetName[]).find((name) => {
    const target: Target = TARGETS[name];
    return target.tool === meant && (target.field ?? 'command') === field && (target.match ?? 'text') === match;
  });
}
