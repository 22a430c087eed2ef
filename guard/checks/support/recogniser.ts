import type { Command } from '../../shell';
import { Options } from '../../shell/options';
import { baseName } from '../../shell/paths';

interface Pattern<Meaning> {
  /** Undefined stands for `...`. */
  words: (RegExp | undefined)[];
  required: string[];
  forbidden: string[];
  meaning: Meaning;
}

/**
 * Recognises commands from a table of patterns by meaning. A pattern is the program's names, then its subcommands as
 * regexes, where `...` skips any words; `-a|--all` needs one of those options, and `!-n|--dry` rules them out.
 * Options may stand anywhere, with or without a value. The first pattern that fits wins.
 */
export function recogniser<Meaning extends string>(
  table: Partial<Record<Meaning, string[]>>,
): (command: Command) => Meaning | undefined {
  const sources = new Map<string, [string[], Meaning][]>();
  for (const [meaning, patterns] of Object.entries(table) as [Meaning, string[]][]) {
    for (const [programs = '', ...tokens] of patterns.map((pattern) => pattern.split(' '))) {
      for (const program of programs.split('|'))
        sources.set(program, [...(sources.get(program) ?? []), [tokens, meaning]]);
    }
  }
  const compiled = new Map<string, Pattern<Meaning>[]>();

  return (command) => {
    const script = scriptOf(command);
    const name = script ?? command.name;
    const source = sources.get(name);
    if (!source) return undefined;
    const patterns = compiled.get(name) ?? source.map(([tokens, meaning]) => compile(tokens, meaning));
    compiled.set(name, patterns);
    const args = script ? command.args.slice(1) : command.args;
    return patterns.find((pattern) => fits(pattern, args))?.meaning;
  };
}

/** `php artisan` and `python manage.py` are known by their script. */
function scriptOf({ name, args }: Command): string | undefined {
  const script = name === 'python' || name === 'php' || name === 'ruby' || name === 'node' ? args[0] : undefined;
  return script && script[0] !== '-' ? baseName(script) : undefined;
}

function compile<Meaning>(tokens: string[], meaning: Meaning): Pattern<Meaning> {
  const options = (start: string): string[] =>
    tokens.filter((token) => token[0] === start).map((token) => token.replace('!', '').replaceAll('|', ' '));
  const words = tokens.filter((token) => !/^[-!]/.test(token));
  return {
    words: words.map((word) => (word === '...' ? undefined : new RegExp(`^(?:${word})$`, 'i'))),
    required: options('-'),
    forbidden: options('!'),
    meaning,
  };
}

function fits({ words, required, forbidden }: Pattern<unknown>, args: string[]): boolean {
  if (!hasWords(words, args) || args[0] === 'help' || args.at(-1) === 'help') return false;
  if (args.includes('-help') || (args.at(-1) === '-h' && words.length > 0)) return false;
  const options = new Options(args.filter((arg) => arg !== '--'));
  return required.every((names) => options.has(names)) && !forbidden.some((names) => options.has(names));
}

/** A word after an option may be its value or a subcommand, so both readings are kept: one bit for each count of words. */
function hasWords(words: Pattern<unknown>['words'], args: string[]): boolean {
  const all = 1 << words.length;
  let counts = 1;
  for (let index = 0; index < args.length && counts > 0 && counts < all; index++) {
    const arg = args[index] as string;
    if (arg[0] === '-' || arg[0] === '+') continue;
    const before = args[index - 1] ?? '';
    let next = before[0] === '-' && !before.includes('=') ? counts : 0;
    for (let count = 0; count < words.length; count++) {
      if (!(counts & (1 << count))) continue;
      const skips = words[count] === undefined;
      if (skips) next |= 1 << count;
      if (words[skips ? count + 1 : count]?.test(arg)) next |= 1 << (count + (skips ? 2 : 1));
    }
    counts = next;
  }
  return counts >= all;
}
