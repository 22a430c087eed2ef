import type { Command, Condition, Launched, Parsed, Place, Remote } from '../reader/reading';
import { baseName } from '../shell/paths';
import type { Frame, RawCommand, Shell } from '../shell/state';
import { shown, startsUnknown } from '../shell/unknown';
import type { Bindings } from '../shell/variables';
import { programName, syntaxOf, UNDECLARED } from '.';
import type { Arguments } from './arguments';
import { filteringOf } from './filters';
import { launchedFile } from './launch';
import { type Operation, performs } from './operations';
import { parseArguments } from './parse';
import type { Program } from './program';

/** A command whose arguments are parsed, once, for the reader and for every check. */
export class ParsedCommand implements RawCommand {
  readonly program: string;
  readonly name: string;
  readonly args: string[];
  readonly declaration: Program;
  readonly options: Arguments<string>;
  readonly script: Parsed<string> | undefined;
  readonly conditions: readonly Condition<string>[];
  readonly place: Place | undefined;
  readonly unsure: boolean;
  readonly cwd: string;
  readonly fallbackCwd: string | undefined;
  readonly remote: Remote | undefined;
  readonly via: readonly string[];
  readonly variables: Bindings;
  readonly stdin: string | undefined;
  readonly sources: RawCommand[] = [];
  readonly sinks: RawCommand[] = [];
  readonly printed: boolean;
  readonly loop: Command['loop'];
  readonly after: RawCommand | undefined;
  #text: string | undefined;

  constructor(argv: readonly string[], shell: Shell, frame: Frame) {
    this.program = argv[0] ?? '';
    this.name = programName(this.program);
    this.args = argv.slice(1);
    const parsed = parseArguments(syntaxOf(this.name) ?? UNDECLARED, this.args);
    this.declaration = parsed.declaration;
    this.options = parsed.options;
    this.script = parseScript(parsed, this.args);
    this.conditions = shell.conditions;
    this.place = frame.place;
    this.unsure = shell.unsure;
    this.cwd = shell.cwd;
    this.fallbackCwd = shell.fallbackCwd;
    this.remote = shell.remote;
    this.via = frame.via;
    this.variables = shell.variables;
    this.stdin = frame.stdin;
    this.printed = !frame.capture;
    this.loop = frame.loop;
    this.after = frame.after;
  }

  get argv(): string[] {
    return [this.program, ...this.args].map(shown);
  }

  get text(): string {
    this.#text ??= shown([baseName(this.program), ...this.args].join(' '));
    return this.#text;
  }

  get launches(): Launched<string> | undefined {
    // `bash < file` and `cat file | bash` are read as running the output of cat.
    const [source] = this.sources;
    if (startsUnknown(this.program) && source?.name === 'cat')
      return launchedFile([...source.args.slice(-1), ...this.args]);
    return this.declaration.launches?.(this);
  }

  get filter(): RawCommand['filter'] {
    const filtering = filteringOf(this);
    return filtering && { prints: filtering.use === 'printed', pattern: filtering.pattern };
  }

  does(operation: Operation): boolean {
    if (!this.declaration.does && !this.script) return false;
    return performs(this, this.args, operation) || (!!this.script && performs(this.script, this.args, operation));
  }
}

function parseScript(
  { declaration: { interprets }, options }: Parsed<string>,
  args: string[],
): Parsed<string> | undefined {
  const [file] = options.operands;
  if (!interprets || file === undefined || options.has(interprets.code) || options.has(interprets.module))
    return undefined;
  const syntax = syntaxOf(baseName(file));
  const fileAt = options.positions[options.subcommands.length] ?? 0;
  return syntax && parseArguments(syntax, args.slice(fileAt + 1));
}
