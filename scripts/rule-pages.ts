import * as z from 'zod';
import { CHECKS } from '@/guard/checks';
import { LIMITS } from '@/guard/limits';
import { PACKS, type Pack, type PackRule } from '@/guard/rules/packs';
import { DB_READER_FILE } from '@/guard/rules/packs/db-reader';

/** The manual's pages that are made from the packs, by path. */
export function generatedPages(): Record<string, string> {
  return {
    'docs/built-in-rules.md': `${[INTRODUCTION, ...Object.entries(PACKS).map(packSection), checksSection(), limitsSection()].join('\n\n')}\n`,
    'docs/db-reader.md': DB_READER_FILE,
  };
}

/** Why no shell command shows what these rules do. */
const WITHOUT_EXAMPLES: Record<string, string> = {
  'git-host-write':
    'It judges what a session [really sends to its git host](keys.md#git), so no command fires it by its text.',
  'destructive-tool':
    'It fires on `mcp__neon__delete_project`, and not on `mcp__neon__list_projects`. The paths, branches and SQL in the arguments of any MCP tool go through the rules for files, git and databases.',
};

const INTRODUCTION = `<!-- Generated from guard/rules/packs by \`npx tsx scripts/rule-docs.ts\`. -->

# Built-in rules

\`recommended\`, \`release\` and \`tool-installs\` are on by default. To change a rule, give a rule with the same id and only the fields
that differ, as in \`{ "id": "push-protected", "action": "nudge" }\`; see [the rule format](rules.md). An \`unless\` regex
is matched against the absolute path where a finding is about a file, and otherwise against the unwrapped command.

Rules judge what would really run. The guard follows pipes, substitutions, loops, functions, variables and \`cd\`, looks
through wrappers such as \`sudo\`, \`xargs\`, \`sh -c\`, \`ssh\` and \`docker exec\`, and reads the obvious calls in inline scripts.
Quoted text, \`--help\` and dry runs are not commands. File tools and patches go through the same checks. It follows a call
into [scripts on disk](scripts.md), package scripts, Makefiles and justfiles. \`agent-guard explain COMMAND\` shows what it sees.

The examples assume the workspace /home/agent/project, and a repository whose state is unknown.`;

function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function packSection([name, { description, rules }]: [string, Pack]): string {
  const rows = rules.map(({ id, action, meta }) => [`\`${id}\``, action, meta.title]);
  return [`## Pack \`${name}\``, description, table(['Rule', 'Action', 'About'], rows), ...rules.map(ruleSection)].join(
    '\n\n',
  );
}

function ruleSection({ id, meta, message, examples, subagent, decidedBy }: PackRule): string {
  const notes = [
    meta.why,
    subagent && `It applies only to the sub-agent \`${subagent}\`.`,
    decidedBy && `Only ${decidedBy} can approve.`,
  ];
  const samples = examples
    ? ['```sh', '# Fires', ...examples.should_fire, '# Does not fire', ...examples.should_not_fire, '```']
    : [WITHOUT_EXAMPLES[id]];
  return [`### ${id}`, notes.filter(Boolean).join(' '), `> ${message}`, samples.join('\n')].join('\n\n');
}

function checksSection(): string {
  const rows = CHECKS.map(({ id, title, options }) => {
    const fields = Object.entries(z.toJSONSchema(options).properties ?? {}) as [string, z.core.JSONSchema.JSONSchema][];
    const described = fields.map(
      ([name, field]) => `\`${name}\` (default \`${JSON.stringify(field.default)}\`): ${field.description}`,
    );
    return [`\`${id}\``, title, described.join(' ')];
  });
  return `## Checks\n\nAny rule can name one as its \`check\`.\n\n${table(['Check', 'Finds a call that', 'Options'], rows)}`;
}

function limitsSection(): string {
  const limits: [string, number][] = [
    ['Characters in a shell command', LIMITS.commandLength],
    ['Of those, outside heredocs and quotes', LIMITS.syntaxLength],
    ['Commands, with loops and functions unrolled', LIMITS.commands],
    ['Arguments, likewise', LIMITS.words],
    ['Levels of nesting', LIMITS.nesting],
    ['Characters that expansions may add up to', LIMITS.expansion],
  ];
  const rows = limits.map(([what, most]) => [what, most.toLocaleString('en')]);
  return `## Limits\n\nA call past one of these fires \`unreadable-command\`.\n\n${table(['In one call', 'At most'], rows)}`;
}
