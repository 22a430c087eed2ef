import { dateOf, literal, slugOf } from '@/common/text';
import type { Rule } from '../rules/schemas';
import type { ToolCall } from '../types';
import { patternOf, stepsOf } from './suggestions/shapes';

/** The start of a monitor rule for calls like this one. Its reason and its message are the author's to write. */
export function ruleFromCall(call: ToolCall, now: Date): Rule {
  const common = { action: 'monitor' as const, tool: call.tool };
  const named = (title: string): Rule => ({ id: slugOf(title), ...common, meta: { title, added: dateOf(now) } });
  const steps = call.tool === 'Bash' ? stepsOf(call) : [];
  const step = steps.findLast(({ piped }) => !piped) ?? steps[0];
  const shapes = step?.shapes.filter(({ broad }) => !broad) ?? [];
  const shape = shapes.findLast(({ flag }) => !flag) ?? shapes[0];
  if (shape) {
    const examples = { should_fire: [String(call.input.command)] };
    return { ...named(shape.label), match: 'commands', any: [patternOf(shape)], examples };
  }
  const field = ['command', 'file_path', 'url', 'query'].find((name) => typeof call.input[name] === 'string');
  if (!field) return named(call.tool);
  const given = String(call.input[field]);
  // Each session has a workspace of its own, so a whole path in one would never come again.
  const isInFolder = field === 'file_path' && given.startsWith(`${call.cwd}/`);
  const value = isInFolder ? given.slice(call.cwd.length + 1) : given;
  const start = value.slice(0, 200);
  return {
    ...named(start.slice(0, 60)),
    field,
    any: [(isInFolder ? '' : '^') + literal(start)],
    examples: { should_fire: [value] },
  };
}
