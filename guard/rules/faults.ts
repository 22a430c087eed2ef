import { judge } from '../engine';
import type { ToolCall } from '../types';
import { imaginedWorld } from '../world';
import { type CompiledRule, compileFile } from './compile';
import type { Fault, Rule } from './schemas';

/** Where examples are judged. */
export const EXAMPLE_WORLD = imaginedWorld({ workspace: '/home/agent/project', home: '/home/agent' });

/** All that is wrong with a rules file, failing examples included, each at its field. */
export function findFaults(file: unknown): Fault[] {
  const { rules, faults } = compileFile(file);
  const own = rules.filter(({ index }) => index !== undefined);
  return [...faults.map(({ path, message }) => ({ path, message })), ...own.flatMap(exampleFaults)];
}

function exampleFaults(rule: CompiledRule): Fault[] {
  // Examples test what a rule matches, whichever tool or sub-agent it is meant for.
  const policy = { rules: [{ ...rule, appliesTo: () => true }], errors: [] };
  const faults: Fault[] = [];
  for (const list of ['should_fire', 'should_not_fire'] as const) {
    for (const [position, example] of (rule.source.examples?.[list] ?? []).entries()) {
      const path = `rules.${rule.index}.examples.${list}.${position}`;
      const { hits, errors } = judge(exampleCall(rule.source, example), policy, EXAMPLE_WORLD);
      // A regex that hangs would hang on the next example too.
      if (errors[0]) return [...faults, { path, message: errors[0].message }];
      if (hits.length > 0 === (list === 'should_fire')) continue;
      faults.push({ path, message: `The rule ${hits.length > 0 ? 'fires' : 'does not fire'} on: ${example}` });
    }
  }
  return faults;
}

/** An example is the value of the rule's field. */
export function exampleCall({ tool = '*', field = 'command' }: Rule, example: string): ToolCall {
  const input = field.split('.').reduceRight<unknown>((value, key) => ({ [key]: value }), example);
  return {
    tool: field === 'command' && tool !== 'apply_patch' ? 'Bash' : tool,
    input: input as ToolCall['input'],
    cwd: EXAMPLE_WORLD.workspace,
  };
}
