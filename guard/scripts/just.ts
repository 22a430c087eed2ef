// The recipes that `just` would run for the arguments that it is given.

import { posix } from 'node:path';
import { lookUp } from '../shell/expansion';
import { resolvePath } from '../shell/paths';
import type { Frame, RawCommand, Shell } from '../shell/state';
import { unknown } from '../shell/unknown';
import { childShell, locator, once, openNearest, openScript } from './files';
import { type Justfile, parseJustfile, type Recipe } from './justfile';

const RUNS_NO_RECIPE = `--dry-run --list --show --summary --dump --evaluate --variables --fmt --init --edit --choose
  --help --version`;
const TOKEN = /"[^"]*"|'[^']*'|`[^`]*`|[\w-]+(?:\([^)]*\))?|\S/g;

export function readJustRecipes({ options, args }: RawCommand, outer: Shell, frame: Frame): void {
  if (options.has(RUNS_NO_RECIPE)) return;
  const named = options.value('--justfile');
  const script = named
    ? openScript(resolvePath(outer.cwd, named), outer)
    : openNearest(['justfile', 'Justfile', '.justfile'], outer.cwd, outer);
  if (!script) return;
  const justfile = parseJustfile(script, outer);
  const folder = resolvePath(outer.cwd, options.value('--working-directory') ?? posix.dirname(script.file));
  const run = new JustRun(justfile, childShell(outer, folder), frame, outer.cwd);

  const words = [...options.operands];
  for (const name of options.values('--set')) justfile.variables.set(name, `'${words.shift()}'`);
  while (/^[\w-]+=/.test(words[0] ?? '')) {
    const [name = '', ...value] = words.shift()?.split('=') ?? [];
    justfile.variables.set(name, `'${value.join('=')}'`);
  }
  if (words.length === 0) words.push(...[...justfile.recipes.keys()].slice(0, 1));
  once([script.file, ...args], outer, () => {
    while (words.length > 0) {
      const recipe = run.find(words.shift() ?? '');
      if (!recipe) return;
      const takesAll = recipe.parameters.some((parameter) => /^[*+]/.test(parameter));
      run.read(recipe, words.splice(0, takesAll ? words.length : recipe.parameters.length));
    }
  });
}

class JustRun {
  constructor(
    private readonly justfile: Justfile,
    private readonly shell: Shell,
    private readonly frame: Frame,
    private readonly invokedIn: string,
  ) {}

  find(name: string): Recipe | undefined {
    return this.justfile.recipes.get(this.justfile.aliases.get(name) ?? name);
  }

  read(recipe: Recipe, args: string[]): void {
    const { trace } = this.shell;
    trace.descend();
    trace.spend('commands', 1);
    const folder = /working-directory[(:]\s*['"]([^'"]*)/.exec(recipe.attributes)?.[1] ?? '.';
    const cwd = recipe.attributes.includes('no-cd') ? this.invokedIn : resolvePath(this.shell.cwd, folder);
    const shell = childShell(this.shell, cwd, ['just', ...args]);
    const values = new Map<string, string>();
    for (const [index, parameter] of recipe.parameters.entries()) {
      const [, many, exported, name = '', fallback = "''"] = /^([*+]?)(\$?)([\w-]+)(?:=(.*))?/.exec(parameter) ?? [];
      const value = (many ? args.slice(index).join(' ') : args[index]) || this.evaluate(fallback, values);
      values.set(name, value);
      if (exported) shell.variables = shell.variables.with(name, [value], true);
    }
    for (const name of this.justfile.exported)
      shell.variables = shell.variables.with(name, [this.evaluate(name, values)], true);
    for (const [name = '', ...expressions] of recipe.dependencies) {
      const dependency = this.find(name);
      if (dependency)
        this.read(
          dependency,
          expressions.map((expression) => this.evaluate(expression, values)),
        );
    }
    this.readBody(recipe, values, shell);
    trace.ascend();
  }

  private readBody({ body }: Recipe, values: Map<string, string>, shell: Shell): void {
    const { script } = shell.trace.read;
    const texts = body.map(({ text }) =>
      text.trim().replace(/\{\{([^{}]*)\}\}/g, (_, expression) => this.evaluate(expression, values)),
    );
    const placeAt = (index: number): Frame['place'] =>
      body[index] && { file: body[index].file, line: body[index].line };
    if (!texts[0]?.startsWith('#!')) {
      for (const [index, text] of texts.entries())
        script(text.replace(/^[@-]+/, ''), childShell(shell, shell.cwd, shell.parameters), {
          ...this.frame,
          place: placeAt(index),
        });
    } else if (/\b(?:ba|z|da)?sh\b/.test(texts[0])) {
      const text = texts.join('\n');
      const locate = locator({ file: body[0]?.file ?? '', text });
      script(text, shell, this.frame, (position) => placeAt(locate(position).line - 1) ?? locate(position));
    }
  }

  /** Strings, variables and a few functions, joined with `+` or `/`. Anything else is unknown. */
  private evaluate(expression: string, values: Map<string, string>): string {
    const { trace } = this.shell;
    trace.descend();
    const tokens: string[] = expression.replace(/\s#[^'"]*$/, '').match(TOKEN) ?? [];
    const parts = tokens.includes('if') ? [undefined] : tokens.map((token) => this.valueOf(token, values));
    const value = parts.includes(undefined) ? unknown(`{{${expression}}}`) : parts.join('');
    trace.spend('words', tokens.length);
    trace.spend('expansion', value.length);
    trace.ascend();
    return value;
  }

  private valueOf(token: string, values: Map<string, string>): string | undefined {
    if (/^["']./.test(token)) return token.slice(1, -1);
    if (token === '/') return token;
    if (token === '+') return '';
    if (/^justfile_dir(?:ectory)?\(/.test(token)) return this.shell.cwd;
    if (/^home_dir(?:ectory)?\(/.test(token)) return this.shell.home;
    const [, name, fallback] = /^env\w*\(\s*['"](\w+)['"]\s*(?:,(.*))?\)$/.exec(token) ?? [];
    if (name) {
      const isSet = this.shell.trace.world.env[name] !== undefined;
      return lookUp(name, this.shell)?.[0] ?? (fallback && !isSet ? this.evaluate(fallback, values) : undefined);
    }
    const expression = this.justfile.variables.get(token);
    return values.get(token) ?? (expression && this.evaluate(expression, new Map()));
  }
}
