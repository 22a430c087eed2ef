// Reads a Makefile's rules and variables, through its conditionals and includes.

import { resolvePath } from '../shell/paths';
import type { Shell } from '../shell/state';
import { hasUnknown, unknown } from '../shell/unknown';
import { type Line, logicalLines, once, openScript, type Script } from './files';
import { indexOutside, type MakeVariables, splitArguments, wordsIn } from './make-variables';

export interface Rule {
  prerequisites: string[];
  recipe: (Line & { unsure: boolean })[];
  /** Variables that hold for this target and its prerequisites. */
  settings: [name: string, value: string][];
}

/** Whether a conditional's present branch is taken, and whether an earlier one was. Undefined is "perhaps". */
interface Conditional {
  taken: boolean | undefined;
  earlier: boolean | undefined;
}

const ASSIGNMENT = /^((?:(?:export|override)\s+)*)([^\s:=?+!]+)\s*(:{0,3}=|[?+!]=)\s*(.*)$/s;

export class Makefile {
  readonly rules = new Map<string, Rule>();
  readonly exported = new Set<string>();
  firstTarget: string | undefined;
  /** The line that is being read. */
  at: Line | undefined;
  private readonly conditionals: Conditional[] = [];
  /** The rules that a line of recipe belongs to. */
  private open: Rule[] = [];

  constructor(
    private readonly variables: MakeVariables,
    private readonly shell: Shell,
  ) {}

  get isUnsure(): boolean {
    return this.conditionals.some(({ taken }) => taken === undefined);
  }

  read(script: Script): void {
    this.variables.assign('MAKEFILE_LIST', '+=', script.file);
    let definition: { name: string; lines: string[] } | undefined;
    for (const line of logicalLines(script)) {
      this.at = line;
      const isSkipped = this.conditionals.some(({ taken }) => taken === false);
      const text = line.text.replace(/(?<!\\)#.*/s, '').trim();
      if (definition && text === 'endef') {
        if (!isSkipped) this.variables.assign(definition.name, '=', definition.lines.join('\n'));
        definition = undefined;
      } else if (definition) definition.lines.push(line.text);
      else if (line.text[0] === '\t' && this.open.length > 0) {
        if (!isSkipped) this.addRecipe(line);
      } else if (/^define\s/.test(text)) definition = { name: text.split(/[\s:=]+/)[1] ?? '', lines: [] };
      else if (text && !this.readConditional(text, isSkipped) && !isSkipped) this.readStatement(text, line);
    }
  }

  private addRecipe(line: Line): void {
    for (const { recipe } of this.open) recipe.push({ ...line, unsure: this.isUnsure });
  }

  private readConditional(text: string, isSkipped: boolean): boolean {
    const [, word, rest = ''] = /^(ifn?eq|ifn?def|else|endif)(?![\w:-])\s*(.*)$/s.exec(text) ?? [];
    if (!word) return false;
    if (word.startsWith('if')) {
      const taken = !isSkipped && this.test(text);
      this.conditionals.push({ taken, earlier: isSkipped || taken });
      return true;
    }
    const { earlier } = this.conditionals.pop() ?? {};
    if (word === 'endif') return true;
    const passes = !earlier && (!rest || this.test(rest));
    const taken = earlier === undefined && passes ? undefined : passes;
    this.conditionals.push({ taken, earlier: passes === false ? earlier : passes });
    return true;
  }

  private test(text: string): boolean | undefined {
    const [, not, kind, rest = ''] = /^if(n?)(eq|def)\s*(.*)$/s.exec(text) ?? [];
    let sides = rest[0] === '(' ? splitArguments(rest.slice(1, -1)) : rest.slice(1, -1).split(/["']\s+["']/);
    if (kind === 'def') sides = [`$(${rest})`];
    const [left = '', right = ''] = sides.map((side) => this.variables.expand(side).trim());
    if (hasUnknown(left + right) || rest.includes('wildcard')) return undefined;
    return (kind === 'def' ? left !== '' : left === right) === !not;
  }

  private readStatement(text: string, line: Line): void {
    const { variables } = this;
    this.open = [];
    const [, prefix = '', name, operator = '', value = ''] = ASSIGNMENT.exec(text) ?? [];
    const [, directive, rest = ''] = /^(export|[-s]?include)\s+(.*)$/s.exec(text) ?? [];
    if (name) {
      if (this.isUnsure) variables.assign(name, operator === '+=' ? '+=' : '=', unknown(`$(${name})`));
      else variables.assign(variables.expand(name), operator, value);
      if (prefix.includes('export')) this.exported.add(name);
    } else if (directive === 'export') for (const each of wordsIn(rest)) this.exported.add(each);
    else if (directive) for (const file of wordsIn(variables.expand(rest))) this.include(file, directive !== 'include');
    else this.readRule(text, line);
  }

  private include(file: string, isOptional: boolean): void {
    const path = resolvePath(this.shell.cwd, file);
    const script = openScript(path, this.shell);
    if (script) once(['include', path], this.shell, () => this.read(script));
    else if (!isOptional || this.shell.trace.world.kindOf(path) !== 'missing') this.variables.isPartial = true;
  }

  private readRule(text: string, line: Line): void {
    const colon = indexOutside(text, ':');
    const targets = wordsIn(this.variables.expand(colon < 0 ? text : text.slice(0, colon)));
    if (colon < 0) return;
    const rest = text
      .slice(colon + 1)
      .replace(/^:/, '')
      .trim();
    const [, , name, , value = ''] = ASSIGNMENT.exec(rest) ?? [];
    const [needs = '', ...inline] = name ? [] : rest.split(';');
    const prerequisites = wordsIn(this.variables.expand(needs)).filter((word) => word !== '|');
    this.shell.trace.spend('words', targets.length * (prerequisites.length + 1));
    for (const target of targets) {
      const rule = this.rules.get(target) ?? { prerequisites: [], recipe: [], settings: [] };
      this.rules.set(target, rule);
      rule.prerequisites.push(...prerequisites);
      if (name) rule.settings.push([name, value]);
      else if (!/^\.[^/]*$|%/.test(target)) this.firstTarget ??= target;
      this.open.push(rule);
    }
    if (inline.length > 0) this.addRecipe({ ...line, text: inline.join(';') });
  }
}
