// The recipes that `make` would run for the targets that it is given.

import { resolvePath } from '../shell/paths';
import type { Frame, RawCommand, Shell } from '../shell/state';
import { childShell, once, openFirst, openScript } from './files';
import { MakeVariables, stemOf, wordsIn } from './make-variables';
import { Makefile, type Rule } from './makefile';

export function readMakeTargets({ options, args }: RawCommand, outer: Shell, frame: Frame): void {
  if (options.has('--dry-run --question --touch --help --version')) return;
  const shell = childShell(outer, options.values('--directory').reduce(resolvePath, outer.cwd));
  const named = options.values('--file').map((file) => openScript(resolvePath(shell.cwd, file), shell));
  const scripts = named.length > 0 ? named : [openFirst(['GNUmakefile', 'makefile', 'Makefile'], shell.cwd, shell)];
  once(['make', shell.cwd, ...args], shell, () => {
    const run = new MakeRun(shell, frame, options.has('--always-make'));
    const goals: string[] = [];
    for (const operand of options.operands) {
      const [, name, value = ''] = /^([\w.-]+):?=(.*)$/s.exec(operand) ?? [];
      if (name) run.override(name, value);
      else if (!/^\d+$/.test(operand)) goals.push(operand);
    }
    run.variables.assign('MAKECMDGOALS', '=', goals.join(' '));
    for (const script of scripts) if (script) run.makefile.read(script);
    for (const goal of goals.length > 0 ? goals : run.defaultGoals()) run.make(goal);
  });
}

class MakeRun {
  readonly variables: MakeVariables;
  readonly makefile: Makefile;
  private readonly made = new Set<string>();

  constructor(
    private readonly shell: Shell,
    private readonly frame: Frame,
    private readonly remakesAll: boolean,
  ) {
    this.variables = new MakeVariables(shell, (script) => this.outputOf(script));
    this.makefile = new Makefile(this.variables, shell);
  }

  override(name: string, value: string): void {
    this.variables.override(name, value);
    this.shell.variables = this.shell.variables.with(name, [value], true);
  }

  defaultGoals(): string[] {
    this.variables.assign('.DEFAULT_GOAL', '?=', this.makefile.firstTarget ?? '');
    return wordsIn(this.variables.get('.DEFAULT_GOAL'));
  }

  make(target: string, depth = 0): void {
    const { shell, variables, makefile } = this;
    if (this.made.has(target) || depth > DEEPEST_PREREQUISITE) return;
    this.made.add(target);
    shell.trace.spend('commands', 1);
    const { rule, stem = '' } = this.ruleFor(target, depth) ?? {};
    if (!rule) return;
    const prerequisites = rule.prerequisites.map((name) => name.replace('%', () => stem));
    const isPhony = makefile.rules.get('.PHONY')?.prerequisites.includes(target);
    const mayBeUpToDate =
      !isPhony && !this.remakesAll && /file|folder/.test(shell.trace.world.kindOf(resolvePath(shell.cwd, target)));
    if (mayBeUpToDate && prerequisites.length === 0) return;

    const settings = rule.settings.map(([name, value]): [string, string] => [name, variables.expand(value)]);
    const all = prerequisites.join(' ');
    const automatic = { '@': target, '<': prerequisites[0] ?? '', '^': all, '?': all, '*': stem };
    variables.within([...settings, ...Object.entries(automatic)], () => {
      for (const prerequisite of prerequisites) this.make(prerequisite, depth + 1);
      this.readRecipe(rule, mayBeUpToDate);
    });
  }

  private ruleFor(target: string, depth: number): { rule: Rule; stem?: string } | undefined {
    const rule = this.makefile.rules.get(target);
    if (rule?.recipe.length) return { rule };
    for (const [pattern, candidate] of this.makefile.rules) {
      const stem = pattern.includes('%') ? stemOf(pattern, target) : undefined;
      // Rules such as `%.o: %.c` compile files, and which of them applies depends on what is on disk.
      const compiles = candidate.prerequisites.some((name) => name.includes('%')) && depth > 0;
      if (stem && !compiles && !(rule && pattern === '%')) return { rule: candidate, stem };
    }
    return rule && { rule };
  }

  private readRecipe({ recipe }: Rule, mayBeUpToDate: boolean): void {
    const { variables, makefile } = this;
    const start = { ...this.shell };
    for (const name of makefile.exported) start.variables = start.variables.with(name, [variables.get(name)], true);
    const steps = makefile.rules.has('.ONESHELL') && recipe[0] ? [recipe] : recipe.map((line) => [line]);
    for (const lines of steps) {
      const [first] = lines;
      makefile.at = first;
      const { guesses } = variables;
      const script = lines.map(({ text }) => variables.expand(text)).join('\n');
      const unsure = start.unsure || mayBeUpToDate || variables.guesses > guesses || lines.some((line) => line.unsure);
      const frame = { ...this.frame, place: first && { file: first.file, line: first.line } };
      start.trace.read.script(script.replace(/^[ \t@+-]+/gm, ''), { ...childShell(start), unsure }, frame);
    }
  }

  /** For `$(shell …)`. */
  private outputOf(script: string): string {
    const { at } = this.makefile;
    const frame = { ...this.frame, capture: { text: '' }, place: at && { file: at.file, line: at.line } };
    this.shell.trace.read.script(script, { ...childShell(this.shell), unsure: true }, frame);
    return frame.capture.text.trimEnd();
  }
}

const DEEPEST_PREREQUISITE = 100;
