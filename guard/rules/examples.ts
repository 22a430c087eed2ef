import { judge } from '../engine';
import type { ToolCall, Verdict } from '../types';
import { imaginedWorld, type World } from '../world';
import type { CompiledRule } from './compile';
import type { Rule } from './schemas';

/** Where examples are judged. */
export const EXAMPLE_WORLD = imaginedWorld({ workspace: '/home/agent/project', home: '/home/agent' });

/** An example is the value of the rule's field. */
export function exampleCall({ tool = '*', field = 'command' }: Rule, example: string): ToolCall {
  const input = field.split('.').reduceRight<unknown>((value, key) => ({ [key]: value }), example);
  return {
    tool: field === 'command' && tool !== 'apply_patch' ? 'Bash' : tool,
    input: input as ToolCall['input'],
    cwd: EXAMPLE_WORLD.workspace,
  };
}

/** Examples test what a rule matches, whichever tool or sub-agent it is meant for. */
export function judgeAsExample(call: ToolCall, rules: readonly CompiledRule[], world: World = EXAMPLE_WORLD): Verdict {
  return judge(call, { rules: rules.map((rule) => ({ ...rule, appliesTo: () => true })), errors: [] }, world);
}
