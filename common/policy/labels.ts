import type { Action, Decider } from '@/common/actions';
import type { ExpandedRule, Rule, Scope } from '@/guard/rules/schemas';
import type { ApprovedTool, Catalog } from '@/server/console/policy/schemas';
import { MAIN_FIELDS, NETWORK_PACK } from './names';
import { describePattern } from './phrases';
import { TARGETS, targetOf } from './targets';

/** Labelled values, in words. */
export type Facts = Record<string, string | undefined>;

export const ACTION_WORDS: Record<Action, string> = {
  monitor: 'The call runs and is logged. The agent is told nothing.',
  nudge: 'The call runs, then the agent gets a short reminder.',
  ask: 'The call waits until a person approves it.',
  deny: 'The call is refused, with a better path. An owner can allow that one call.',
  block: 'The call is stopped, and nobody can allow it.',
};

export const DECIDER_WORDS: Record<Decider, string> = {
  person: 'The session’s person',
  members: 'Any member',
  owners: 'Owners only',
};

/** `protectedBranches` becomes "Protected branches". */
export function sentenceCase(name: string): string {
  return name.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (first) => first.toUpperCase());
}

export function titleOf(rule: Rule): string {
  return rule.meta?.title || rule.id;
}

export function whenItFires(rule: Omit<Rule, 'id'>, catalog?: Catalog): string {
  if (rule.pack === NETWORK_PACK) return 'A connection, as Settings → Network says';
  if (rule.check) return catalog?.checks.find(({ id }) => id === rule.check)?.title ?? `The check ${rule.check}`;
  const tool = !rule.tool || rule.tool === '*' ? 'any tool' : rule.tool;
  if (!rule.any?.length) return `Every call of ${tool}`;
  const target = targetOf(rule);
  const subject = target ? TARGETS[target].subject : `In a call of ${tool}, ${rule.field ?? 'command'}`;
  return `${subject} ${rule.any.map((regex) => describePattern(regex, rule.match === 'commands')).join(', or ')}`;
}

export function whenItAsks({ tool, pattern, field = MAIN_FIELDS.get(tool) }: ApprovedTool): string {
  const match = tool === 'Bash' && field === 'command' ? 'commands' : 'text';
  return whenItFires({ tool, field, match, any: pattern ? [pattern] : [] });
}

/** A removed person keeps their name, so an id without one is a project's. */
export function nameOf(id: string, { projects, people }: Catalog): string {
  return [...projects, ...people].find((named) => named.id === id)?.name ?? 'a deleted project';
}

export function idsOf({ projects = [], people = [] }: Scope['only'] = {}): string[] {
  return [...projects, ...people];
}

/** Undefined when it leaves nobody out. */
export function describeScope(scope: Scope | undefined, catalog: Catalog): string | undefined {
  const clauses = (['only', 'except'] as const).flatMap((side) => {
    const names = idsOf(scope?.[side]).map((id) => nameOf(id, catalog));
    return names.length > 0 ? `${side} ${names.join(', ')}` : [];
  });
  return clauses.join('; ').replace(/^./, (first) => first.toUpperCase()) || undefined;
}

/** With the defaults of those that the rule does not give. */
export function optionsOf(rule: Rule, catalog: Catalog): Record<string, unknown> {
  const schemas = catalog.checks.find(({ id }) => id === rule.check)?.options ?? {};
  return { ...Object.fromEntries(Object.entries(schemas).map(([name, it]) => [name, it.default])), ...rule.options };
}

function describeOption(value: unknown): string | undefined {
  if (Array.isArray(value)) return value.join(', ') || 'None';
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return JSON.stringify(value);
}

/** Every field that matters, so that no change can pass unseen in a review. */
export function ruleFacts(rule: ExpandedRule, catalog: Catalog): Facts {
  const options = Object.entries(optionsOf(rule, catalog));
  const matching = [
    rule.match === 'commands' && 'Each command that would really run',
    rule.flags === 'i' && 'Ignores case',
    rule.norm && 'Treats newlines and tabs as spaces',
  ];
  return {
    Name: rule.meta?.title,
    Status: rule.enabled === false ? 'Off' : 'On',
    Action: sentenceCase(rule.action),
    'Decided by': rule.action === 'ask' && rule.decidedBy ? DECIDER_WORDS[rule.decidedBy] : undefined,
    'Fires when': whenItFires(rule, catalog),
    'Unless it': rule.unless?.map((regex) => describePattern(regex, rule.match === 'commands')).join('\n') || undefined,
    ...Object.fromEntries(options.map(([name, value]) => [sentenceCase(name), describeOption(value)])),
    Matching: matching.filter(Boolean).join('\n') || undefined,
    Tool: rule.tool,
    'Sub-agent': rule.subagent,
    'Applies to': describeScope(rule.scope, catalog),
    Message: rule.message,
    Why: rule.meta?.why,
    Severity: rule.severity?.toString(),
    Added: rule.meta?.added,
    'Fires on': rule.examples?.should_fire?.join('\n') || undefined,
    Spares: rule.examples?.should_not_fire?.join('\n') || undefined,
  };
}

const UNITS = [
  ['hour', 3600],
  ['minute', 60],
] as const;

export function describeWait(seconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? ['second', 1];
  return (seconds / size).toLocaleString('en', { style: 'unit', unit, unitDisplay: 'long' });
}
