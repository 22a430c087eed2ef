// Make's variables, and the few of its functions whose results are obvious.

import { posix } from 'node:path';
import { lookUp } from '../shell/expansion';
import { resolvePath } from '../shell/paths';
import type { Shell } from '../shell/state';
import { hasUnknown, unknown } from '../shell/unknown';
import { byName } from '../tables';

const BUILT_IN = { MAKE: 'make', RM: 'rm -f', CC: 'cc', CXX: 'g++', AR: 'ar', SHELL: '/bin/sh' };

export function wordsIn(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

function eachWord(text: string, change: (word: string) => string): string {
  return wordsIn(text).map(change).join(' ');
}

/** What `%` stands for, if the word fits the pattern. */
export function stemOf(pattern: string, word: string): string | undefined {
  const [start = '', end] = pattern.split('%');
  if (end === undefined) return word === pattern ? '' : undefined;
  const fits = word.length >= pattern.length - 1 && word.startsWith(start) && word.endsWith(end);
  return fits ? word.slice(start.length, word.length - end.length) : undefined;
}

function substitute(from: string, to: string, text: string): string {
  return eachWord(text, (word) => {
    const stem = stemOf(from, word);
    return stem === undefined ? word : to.replace('%', () => stem);
  });
}

const FUNCTIONS = byName<(args: string[], cwd: string) => string>({
  'strip wildcard sort': ([text = '']) => text.trim(),
  'info warning': () => '',
  'abspath realpath': ([text = ''], cwd) => eachWord(text, (word) => resolvePath(cwd, word)),
  dir: ([text = '']) => eachWord(text, (word) => `${posix.dirname(word)}/`),
  notdir: ([text = '']) => eachWord(text, (word) => posix.basename(word)),
  firstword: ([text = '']) => wordsIn(text)[0] ?? '',
  lastword: ([text = '']) => wordsIn(text).at(-1) ?? '',
  addprefix: ([prefix = '', text = '']) => eachWord(text, (word) => prefix + word),
  addsuffix: ([suffix = '', text = '']) => eachWord(text, (word) => word + suffix),
  patsubst: ([from = '', to = '', text = '']) => substitute(from, to, text),
  subst: ([from = '', to = '', text = '']) => text.split(from).join(to),
  filter: ([patterns = '', text = '']) =>
    hasUnknown(patterns + text)
      ? unknown('$(filter)')
      : wordsIn(text)
          .filter((word) => wordsIn(patterns).some((each) => stemOf(each, word) !== undefined))
          .join(' '),
});

/** The first of the characters that is outside all brackets, or -1. */
export function indexOutside(text: string, characters: string, from = 0): number {
  for (let at = from, depth = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (depth === 0 && characters.includes(character)) return at;
    if (character === '(' || character === '{') depth++;
    else if (character === ')' || character === '}') depth--;
  }
  return -1;
}

export function splitArguments(text: string): string[] {
  const comma = indexOutside(text, ',');
  return comma < 0 ? [text] : [text.slice(0, comma), ...splitArguments(text.slice(comma + 1))];
}

export class MakeVariables {
  /** Unexpanded. */
  private readonly values = new Map(Object.entries(BUILT_IN));
  private readonly fromCommandLine = new Set<string>();
  private readonly expanding = new Set<string>();
  /** Those of the recipe or the `call` that is being expanded, such as `$@`. */
  private automatic = new Map<string, string>();
  /** Some of the Makefile could not be read, so a variable that seems unset may not be. */
  isPartial = false;
  /** Counts the unset variables that were taken to be empty. */
  guesses = 0;

  constructor(
    private readonly shell: Shell,
    private readonly outputOf: (script: string) => string,
  ) {
    this.values.set('CURDIR', shell.cwd);
  }

  override(name: string, value: string): void {
    this.values.set(name, value);
    this.fromCommandLine.add(name);
  }

  assign(name: string, operator: string, value: string): void {
    if (this.fromCommandLine.has(name) || (operator === '?=' && this.isSet(name))) return;
    if (operator === '+=') this.values.set(name, `${this.values.get(name) ?? ''} ${value}`.trim());
    else if (operator === '=' || operator === '?=') this.values.set(name, value);
    else
      this.values.set(
        name,
        this.expand(operator === '!=' ? `$(shell ${value})` : value)
          .split('$')
          .join('$$'),
      );
  }

  private isSet(name: string): boolean {
    return this.values.has(name) || !!this.shell.variables.all(name) || this.shell.trace.world.env[name] !== undefined;
  }

  expand(text: string): string {
    const { trace } = this.shell;
    trace.descend();
    let result = '';
    let from = 0;
    for (let at = text.indexOf('$'); at >= 0; at = text.indexOf('$', from)) {
      const next = text.charAt(at + 1);
      const isBracket = next === '(' || next === '{';
      const end = isBracket ? indexOutside(text, ')}', at + 2) : at + 1;
      if (end < 0) break;
      trace.spend('words', 1);
      result +=
        text.slice(from, at) + (next === '$' ? '$' : this.reference(isBracket ? text.slice(at + 2, end) : next));
      from = end + 1;
    }
    trace.spend('expansion', text.length + result.length);
    trace.ascend();
    return result + text.slice(from);
  }

  private reference(text: string): string {
    const [, name, rest = ''] = /^([a-z-]+)\s+(.*)$/s.exec(text) ?? [];
    if (name) return this.call(name, rest);
    const expanded = this.expand(text);
    const [, variable, from = '', to = ''] = /^([^:]+):([^=]*)=(.*)$/.exec(expanded) ?? [];
    if (!variable) return this.get(expanded);
    const wildcard = from.includes('%') ? '' : '%';
    return substitute(wildcard + from, wildcard + to, this.get(variable));
  }

  get(name: string): string {
    const automatic = this.automatic.get(name);
    if (automatic !== undefined) return automatic;
    const value = this.values.get(name);
    if (value !== undefined && !this.expanding.has(name)) {
      this.expanding.add(name);
      const expanded = this.expand(value);
      this.expanding.delete(name);
      return expanded;
    }
    const isName = /^[A-Za-z_.][\w.-]*$/.test(name);
    const inherited = isName ? lookUp(name, this.shell)?.[0] : undefined;
    if (inherited !== undefined) return inherited;
    if (!isName || this.isPartial || this.isSet(name)) return unknown(`$(${name})`);
    this.guesses++;
    return '';
  }

  private call(name: string, text: string): string {
    if (name === 'shell') return this.outputOf(this.expand(text)).replaceAll('\n', ' ');
    if (name === 'eval') this.isPartial = true;
    const args = splitArguments(text);
    const [first = '', second = '', third = ''] = args;
    const known = FUNCTIONS.get(name);
    if (known)
      return known(
        args.map((arg) => this.expand(arg)),
        this.shell.cwd,
      );
    if (name === 'call') {
      const values = args.map((arg, index): [string, string] => [String(index), this.expand(arg)]);
      return this.within(values, () => this.get(this.expand(first).trim()));
    }
    if (name === 'foreach') {
      return eachWord(this.expand(second), (word) => this.within([[first.trim(), word]], () => this.expand(third)));
    }
    const test = name === 'if' ? this.expand(first).trim() : undefined;
    return test === undefined || hasUnknown(test) ? unknown(`$(${name} ${text})`) : this.expand(test ? second : third);
  }

  within<Result>(values: [string, string][], read: () => Result): Result {
    const { automatic } = this;
    this.automatic = new Map([...automatic, ...values]);
    const result = read();
    this.automatic = automatic;
    return result;
  }
}
