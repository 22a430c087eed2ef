import picomatch from 'picomatch';
import { RULE_LIMITS } from '@/common/limits';
import { CONNECT_TOOL, holdsCommand } from '@/common/policy/names';
import { CHECKS, type Check } from '../checks';
import { messageOf } from '../errors';
import { isRecord } from '../json';
import { networkCheck } from '../network/check';
import type { Reading } from '../reader';
import { commonToolLike } from '../tools';
import type { Finding, ToolCall } from '../types';
import type { World } from '../world';
import { expandRules, packRules } from './expand';
import { PACKS } from './packs';
import { compilePattern, type Pattern } from './pattern';
import { type ExpandedRule, type Fault, type Rule, ruleSchema, rulesFileSchema } from './schemas';
import { faultsOf, shapeFaults } from './shape';
import { typedPattern } from './typed/match';

export interface CompiledRule {
  source: ExpandedRule;
  /** Its place in the file's `rules`, unless it comes from a pack unchanged. */
  index?: number;
  appliesTo(call: ToolCall): boolean;
  /** Equal for rules that look at the same text. */
  view: string;
  any: Pattern[];
  unless: Pattern[];
  inspect?(reading: Reading, world: World): Finding[];
}

export interface Compilation {
  rules: CompiledRule[];
  faults: (Fault & { ruleId?: string })[];
}

/** Keeps every rule that is sound. Where an override is at fault, its pack's rule stands. */
export function compileFile(file: unknown): Compilation {
  const { extends: packs = [], rules: entries = [] } = isRecord(file) ? file : {};
  const names = rulesFileSchema.shape.extends.safeParse(packs).data ?? [];
  const faults: Compilation['faults'] = shapeFaults(file).filter(({ path }) => !/^rules\.\d/.test(path));
  for (const [index, name] of names.entries()) {
    const message = `There is no pack "${name}". The packs are ${Object.keys(PACKS).join(', ')}`;
    if (!Object.hasOwn(PACKS, name)) faults.push({ path: `extends.${index}`, message });
  }

  const own = new Map<string, { entry: Rule; index: number; report: Report }>();
  for (const [index, given] of (Array.isArray(entries) ? entries.slice(0, RULE_LIMITS.rules) : []).entries()) {
    const { data: entry, error } = ruleSchema.safeParse(given);
    const ruleId = ruleSchema.shape.id.safeParse(given?.id).data;
    const report: Report = (field, message) =>
      faults.push({ path: field ? `rules.${index}.${field}` : `rules.${index}`, message, ruleId });
    for (const { path, message } of faultsOf(error)) report(path, message);
    if (!entry) continue;
    if (own.has(entry.id)) report('id', `An earlier rule has the id "${entry.id}"`);
    else own.set(entry.id, { entry, index, report });
  }

  const bases = packRules(names);
  const expanded = expandRules({ extends: names, rules: [...own.values()].map(({ entry }) => entry) });
  const rules = expanded.flatMap((source): CompiledRule | [] => {
    const mine = own.get(source.id);
    const rule = mine && compileRule(source, mine.report);
    if (rule) return { ...rule, index: mine.index };
    const base = bases.get(source.id);
    const report: Report = (_, message) => faults.push({ path: 'extends', message, ruleId: source.id });
    return (base && compileRule(base, report)) ?? [];
  });
  return { rules, faults };
}

type Report = (field: string, message: string) => void;

function compileRule(source: ExpandedRule, report: Report): CompiledRule | undefined {
  let sound = true;
  const fault: Report = (field, message) => {
    sound = false;
    report(field, message);
  };
  const hasRegexes = Boolean(source.any?.length);
  if (!hasRegexes && !source.check && !source.tool) {
    fault('any', `Give "any", "check" or "tool": no pack in "extends" has a rule "${source.id}" to override`);
  }
  if (hasRegexes && source.check) fault('any', 'A rule takes either "any" or "check", not both');
  if (source.options && !source.check) fault('options', 'Only a rule with a "check" takes options');
  if (source.match === 'commands' && (source.field ?? 'command') !== 'command') {
    fault('field', 'With "match": "commands" the field is always "command"');
  }
  const mistake = source.tool && toolMistake(source.tool);
  if (mistake) fault('tool', mistake);
  const rule: CompiledRule = {
    source,
    appliesTo: compileTarget(source),
    view: [source.match ?? 'text', source.norm ?? false, source.field ?? 'command'].join(),
    any: compilePatterns(source, 'any', fault),
    unless: compilePatterns(source, 'unless', fault),
    inspect: source.check ? compileCheck(source, fault) : undefined,
  };
  return sound ? rule : undefined;
}

/** A rule for a tool that cannot exist would pass its examples and never fire. */
function toolMistake(glob: string): string | undefined {
  const meant = commonToolLike(glob);
  if (meant && meant !== glob) return `No tool is named "${glob}". Did you mean "${meant}"?`;
  return /\s|^[^{]*,/.test(glob)
    ? 'A tool\'s name has no spaces or commas. For several, write "Write|Edit"'
    : undefined;
}

function compilePatterns(rule: ExpandedRule, field: 'any' | 'unless', fault: Report): Pattern[] {
  return (rule[field] ?? []).flatMap((source, index): Pattern[] => {
    try {
      const regex = compilePattern(source, rule.flags === 'i');
      const typed = rule.match === 'commands' && !rule.check && typedPattern(source, rule, field);
      return typed ? [regex, typed] : [regex];
    } catch (error) {
      fault(`${field}.${index}`, `Not a valid regex: ${messageOf(error)}`);
      return [];
    }
  });
}

function compileCheck(rule: ExpandedRule, fault: Report): CompiledRule['inspect'] {
  const check = [...CHECKS, networkCheck as Check].find(({ id }) => id === rule.check);
  if (!check) {
    fault('check', `There is no check "${rule.check}". The checks are ${CHECKS.map(({ id }) => id).join(', ')}`);
    return undefined;
  }
  const { data: options, error } = check.options.safeParse(rule.options ?? {});
  for (const { path, message } of faultsOf(error, 'options')) fault(path, message);
  return (reading, world) => check.inspect(reading, options, world);
}

function compileTarget({ tool = '*', subagent }: ExpandedRule): CompiledRule['appliesTo'] {
  const isTool = tool.startsWith('mcp__') ? compileMcpGlob(tool) : compileGlob(tool);
  const isSubagent = subagent === undefined ? undefined : compileGlob(subagent);
  // A rule for every tool must not hold each connection too, the model's among them.
  const namesConnect = tool.split('|').includes(CONNECT_TOOL);
  const isShell = isTool('Bash');
  return (call) =>
    (namesConnect || call.tool !== CONNECT_TOOL) &&
    (isTool(call.tool) ||
      (isShell && holdsCommand(call.tool)) ||
      (call.nativeTool !== undefined && isTool(call.nativeTool))) &&
    (!isSubagent || (call.subagent !== undefined && isSubagent(call.subagent)));
}

/** Each CLI respells a server's name in its own way: `my.docs-v2` may arrive as `my_docs-v2` or `my_docs_v2`. */
function compileMcpGlob(glob: string): (name: string) => boolean {
  const fold = (name: string): string => name.toLowerCase().replace(/[-.:/ ](?![^[]*\])/g, '_');
  // As in Claude Code's permissions, a server's name alone stands for all its tools.
  const whole = glob.split('|').map((each) => (/^mcp__(?:(?!__)[\w.-])+$/.test(each) ? `${each}__*` : each));
  const [matches, matchesFolded] = [compileGlob(glob), compileGlob(fold(whole.join('|')))];
  return (name) => matches(name) || (name.startsWith('mcp__') && matchesFolded(fold(name)));
}

function compileGlob(glob: string): (name: string) => boolean {
  if (glob === '*') return () => true;
  if (/^[\w-]+$/.test(glob)) return (name) => name === glob;
  // `Write|Edit` is how Claude Code's own matchers name several tools.
  const matches = picomatch(glob.includes('|') ? `@(${glob})` : glob, { bash: true, dot: true, posix: true });
  return (name) => matches(name);
}
