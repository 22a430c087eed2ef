// Reads a command's arguments as getopt would, by the program's declaration.

import type { Parsed } from '../reader/reading';
import { wordsOf } from '../tables';
import { Arguments } from './arguments';
import type { Program, Programs } from './program';

interface Option {
  names: string[];
  takes: 'nothing' | 'value' | 'attached value';
}

const LONGEST_CLUSTER = 24;

export function indexByName(programs: Programs): [name: string, program: Program][] {
  return Object.entries(programs).flatMap(([names, program]) =>
    names.split('|').map((name): [string, Program] => [name, program]),
  );
}

function indexOptions(list = ''): [name: string, option: Option][] {
  return [...wordsOf(list)].flatMap((declared) => {
    const [spellings = '', suffix] = declared.split('=');
    const option: Option = { names: spellings.split('|'), takes: 'nothing' };
    if (suffix !== undefined) option.takes = suffix === '?' ? 'attached value' : 'value';
    return option.names.map((name): [string, Option] => [name, option]);
  });
}

/** A declaration, indexed for parsing. */
export class Syntax {
  readonly declaration: Program;
  /** How many operands may stand among the options. */
  readonly operandLimit: number;
  private readonly inheritable: Map<string, Option>;
  private readonly options: Map<string, Option>;
  private readonly subcommands: Map<string, Program>;
  private readonly entered = new Map<Program, Syntax>();

  constructor(program: Program, parent?: Syntax) {
    this.declaration = { ...parent?.declaration, leadingOptions: undefined, ...program };
    this.inheritable = new Map([...(parent?.inheritable ?? []), ...indexOptions(program.options)]);
    this.options = new Map([...this.inheritable, ...indexOptions(program.leadingOptions)]);
    this.subcommands = new Map(indexByName(program.subcommands ?? {}));
    const { wraps, optionsEndAfter = Number.POSITIVE_INFINITY } = this.declaration;
    // The options after the name of a wrapped command are that command's own.
    this.operandLimit = wraps && !wraps.afterDashes ? (wraps.operands ?? 0) + 1 : optionsEndAfter;
  }

  subcommand(name: string): Syntax | undefined {
    const program = this.subcommands.get(name) ?? this.subcommands.get('*');
    if (program && !this.entered.has(program)) this.entered.set(program, new Syntax(program, this));
    return program && this.entered.get(program);
  }

  option(name: string): Option | undefined {
    const exact = this.options.get(name);
    if (exact || !this.declaration.abbreviates || !name.startsWith('--')) return exact;
    const candidates = [...this.options].filter(([full]) => full.startsWith(name));
    return candidates.length === 1 ? candidates[0]?.[1] : undefined;
  }
}

/** SQL that starts with a comment is no option. */
const OPTION = /^-(?!$|-\s)/;

export function parseArguments(root: Syntax, written: string[]): Parsed<string> {
  const args = root.declaration.normalise?.(written) ?? written;
  const options = new Arguments<string>();
  let syntax = root;
  let ended = false;
  let mayBeValue = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    if (!ended && arg === '--') {
      options.dashesAt = options.operands.length;
      ended = true;
    } else if (!ended && OPTION.test(arg)) {
      const next = readOption(arg, args[index + 1], syntax, options);
      if (next === 'taken') index++;
      mayBeValue = next === 'doubtful';
      const { lastOptions } = syntax.declaration;
      if (lastOptions) ended = !!options.given.at(-1)?.names.some((name) => wordsOf(lastOptions).has(name));
    } else {
      options.positions.push(index);
      const inner = options.operands.length === 0 ? syntax.subcommand(arg) : undefined;
      if (inner) {
        if (syntax.declaration.leadingOptions) keepApart(options);
        options.subcommands.push(arg);
        syntax = inner;
      } else {
        if (mayBeValue) options.doubtful.push(options.operands.length);
        options.operands.push(arg);
        ended ||= options.operands.length >= syntax.operandLimit;
      }
      mayBeValue = false;
    }
  }
  return { declaration: syntax.declaration, options };
}

function keepApart(options: Arguments<string>): void {
  options.leading = new Arguments();
  options.leading.given = options.given;
  options.given = [];
}

/** What an option makes of the argument after it. */
type Next = 'taken' | 'doubtful' | 'free';

function readOption(arg: string, next: string | undefined, syntax: Syntax, { given }: Arguments<string>): Next {
  const equals = arg.indexOf('=');
  const name = equals < 0 ? arg : arg.slice(0, equals);
  const option = syntax.option(name);
  // A short option takes the `=` as part of its value, as in `cut -d=`.
  if (equals === 2 && option?.takes === 'value') return readCluster(arg, next, syntax, given);
  if (equals < 0 && option?.takes === 'value') {
    given.push({ names: option.names, value: next });
    return 'taken';
  }
  given.push({ names: option?.names ?? [name], value: equals < 0 ? undefined : arg.slice(equals + 1) });
  if (option) return 'free';
  // An undeclared `-xzf` may be one long option or several short ones, so it counts as both.
  if (arg[1] !== '-' && arg.length > 2) return readCluster(arg, next, syntax, given);
  return equals < 0 ? 'doubtful' : 'free';
}

function readCluster(
  cluster: string,
  next: string | undefined,
  syntax: Syntax,
  given: Arguments<string>['given'],
): Next {
  for (let at = 1; at < Math.min(cluster.length, LONGEST_CLUSTER); at++) {
    const name = `-${cluster[at]}`;
    const { names = [name], takes = 'nothing' } = syntax.option(name) ?? {};
    if (takes === 'nothing') {
      given.push({ names });
      continue;
    }
    const attached = cluster.slice(at + 1);
    const takesNext = takes === 'value' && attached === '';
    given.push({ names, value: takesNext ? next : attached });
    return takesNext ? 'taken' : 'free';
  }
  return cluster.includes('=') ? 'free' : 'doubtful';
}
