import type { Command } from '../../shell';
import { Options } from '../../shell/options';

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
    const [name, args] = programOf(command);
    const source = sources.get(name);
    if (!source) return undefined;
    const patterns = compiled.get(name) ?? source.map(([tokens, meaning]) => compile(tokens, meaning));
    compiled.set(name, patterns);
    return patterns.find((pattern) => fits(pattern, args))?.meaning;
  };
}

/** `php artisan` and `python manage.py` are known by their script. */
function programOf({ name, args }: Command): [string, string[]] {
  const script = /^(?:python|php|ruby|node)$/.test(name) ? args[0] : undefined;
  return script && script[0] !== '-' ? [script.slice(script.lastIndexOf('/') + 1), args.slice(1)] : [name, args];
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
  let next = 0;
  for (let index = 0; index < args.length && next < words.length; index++) {
    const arg = args[index] as string;
    if (arg[0] === '-' || arg[0] === '+') continue;
    const skipping = words[next] === undefined;
    const before = args[index - 1] ?? '';
    if (words[skipping ? next + 1 : next]?.test(arg)) next += skipping ? 2 : 1;
    else if (!skipping && (before[0] !== '-' || before.includes('='))) return false;
  }
  if (next < words.length || args[0] === 'help' || args.at(-1) === 'help') return false;
  const options = new Options(args.filter((arg) => arg !== '--'));
  if (args.includes('-help') || (args.at(-1) === '-h' && words.length > 0)) return false;
  return required.every((names) => options.has(names)) && !forbidden.some((names) => options.has(names));
}
