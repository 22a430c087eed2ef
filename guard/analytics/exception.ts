// "This was wrong": the narrowest `unless` that lets one call pass, proved with the engine.

import type { Exceptions, PastCall, RuleException } from '@/common/analytics';
import { RULE_LIMITS } from '@/common/limits';
import { literal } from '@/common/text';
import { MASK } from '../audit/redact';
import { compilePolicy, judge } from '../engine';
import { EXAMPLE_WORLD, exampleCall, judgeAsExample } from '../rules/examples';
import { packRules } from '../rules/expand';
import { PATH_FIELD, portablePath } from '../rules/locations';
import { mayMatch } from '../rules/pattern';
import type { ExpandedRule } from '../rules/schemas';
import { fieldSubjects, textSubjects } from '../rules/subjects';
import type { Hit, ToolCall } from '../types';
import type { World } from '../world';

const MAX_SUBJECTS = 30;
/** Stands where a secret was masked: one word, with nothing that could run a command. */
const ANY_SECRET = '[^\\s;&|`$()<>]+';

export interface Mistake {
  call: ToolCall & Pick<PastCall, 'truncated'>;
  world: World;
  ruleId: string;
  /** What the rule's check found at the time. It may have rested on a repository that cannot be seen now. */
  subjects?: string[];
}

type Scene = [ToolCall, World];

/** Returns the reason in words where no exception can be made. */
export function exceptionsFor(mistake: Mistake, rules: ExpandedRule[]): Exceptions | { refusal: string } {
  const { call, world, ruleId } = mistake;
  const hits = judge(call, compilePolicy({ rules }), world).hits;
  const stops = ({ ruleId: id, action }: Hit): boolean => id !== ruleId && (action === 'deny' || action === 'block');
  const exceptions: RuleException[] = [];
  for (const id of [ruleId, ...hits.filter(stops).map((hit) => hit.ruleId)]) {
    const rule = rules.find((each) => each.id === id);
    if (!rule) return { refusal: `The rule ${id} is no longer in force.` };
    const exception = except(rule, id === ruleId ? mistake : { ...mistake, subjects: [] });
    if (typeof exception === 'string') return { refusal: exception };
    exceptions.push(exception);
  }
  const remaining = hits.filter((hit) => hit.ruleId !== ruleId && !stops(hit) && hit.action !== 'monitor');
  return { exceptions, remaining: remaining.map(({ ruleId: id, action }) => ({ ruleId: id, action })) };
}

function except(rule: ExpandedRule, { call, world, subjects = [] }: Mistake): RuleException | string {
  const byHand = 'Change the rule itself in the editor.';
  const value = exampleOf(rule, call);
  const example = value && portable(rule, value, [call, world]);
  if (isCutShort(rule, call)) {
    return `Only the start of this call was recorded, so no exact exception can be made. ${byHand}`;
  }
  const scenes: Scene[] = [[call, world]];
  if (example !== undefined) scenes.push([exampleCall(rule, example), EXAMPLE_WORLD]);
  const passes = (unless: string[]): boolean => scenes.every((scene) => !hitOf(rule, unless, scene));
  const toPattern = (text: string): string => patternFor(rule.norm ? text.replace(/[\n\t]/g, ' ') : text);

  const recorded = subjects.map(toPattern).filter((pattern) => !rule.unless?.includes(pattern));
  if (recorded.length === 0 && passes([])) return `The rule ${rule.id} already lets this call pass.`;
  let unless = [...new Set([...recorded, ...scenes.flatMap((scene) => subjectsOf(rule, scene)).map(toPattern)])];
  if (unless.length > MAX_SUBJECTS || unless.some(({ length }) => length > RULE_LIMITS.patternLength)) {
    return `This call is too long for an exception. ${byHand}`;
  }
  for (const pattern of unless.filter((each) => !recorded.includes(each))) {
    const without = unless.filter((each) => each !== pattern);
    if (passes(without)) unless = without;
  }
  if (!passes(unless)) return `The rule ${rule.id} looks at nothing that sets this call apart. ${byHand}`;

  const builtIn = packRules(rule.pack ? [rule.pack] : []).get(rule.id);
  const lost = [rule, builtIn]
    .flatMap((each) => each?.examples?.should_fire ?? [])
    .find((text) => {
      const scene: Scene = [exampleCall(rule, text), EXAMPLE_WORLD];
      return hitOf(rule, [], scene) && !hitOf(rule, unless, scene);
    });
  if (lost !== undefined) {
    return `An exception would also let through one of the examples that ${rule.id} exists for: ${lost}\n${byHand}`;
  }
  return { ruleId: rule.id, unless, example };
}

/** Whether only the start of what the rule reads was recorded. */
export function isCutShort(rule: ExpandedRule, call: Mistake['call']): boolean {
  return Boolean(call.truncated) && (exampleOf(rule, call) ?? String(call.input.command)).endsWith('…');
}

/** An example is the value of the rule's field. A file tool's call has none for a check, which reads commands. */
function exampleOf({ field = 'command' }: ExpandedRule, call: ToolCall): string | undefined {
  if (field === 'command' && call.tool !== 'Bash') return undefined;
  return fieldSubjects(call, field)[0]?.spellings[0];
}

function portable({ field = 'command' }: ExpandedRule, value: string, [call, world]: Scene): string {
  return PATH_FIELD.test(field) ? portablePath(value, call.cwd, world) : value;
}

function hitOf(rule: ExpandedRule, unless: string[], [call, world]: Scene): Hit | undefined {
  const { rules } = compilePolicy({ rules: [{ ...rule, unless: [...(rule.unless ?? []), ...unless] }] });
  return judgeAsExample(call, rules, world).hits[0];
}

/** All that the rule may have fired on. */
function subjectsOf(rule: ExpandedRule, scene: Scene): string[] {
  const [call, world] = scene;
  if (rule.check) return hitOf(rule, [], scene)?.findings.map(({ subject }) => subject) ?? [];
  const any = compilePolicy({ rules: [rule] }).rules[0]?.any ?? [];
  return textSubjects({ ...rule, norm: false }, call, world)
    .filter(({ lowerCase }) => rule.norm || any.length === 0 || any.some((pattern) => mayMatch(pattern, lowerCase)))
    .flatMap(({ spellings }) => spellings.slice(0, 1))
    .map((text) => portable(rule, text, scene));
}

function patternFor(text: string): string {
  return `^${text.split(MASK).map(literal).join(ANY_SECRET)}$`;
}
