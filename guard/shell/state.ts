import type { Function as FunctionNode, ParsedScript } from 'unbash';
import { LIMITS } from '../limits';
import type { World } from '../world';
import { baseName } from './paths';
import type { Command, Reading, Remote } from './reading';
import { hasUnknown, shown, unknown, unknownParts } from './unknown';
import type { Bindings } from './variables';

/** What one shell process remembers. A subshell is a shallow copy. */
export interface Shell {
  trace: Trace;
  cwd: string;
  /** Where it is if an earlier `cd` failed and nothing stopped for that. */
  fallbackCwd: string | undefined;
  /** Where it is if the `cd` in the present `&&` chain fails or is skipped. */
  beforeCd: string | undefined;
  /** For `cd -`, latest last. */
  visited: readonly string[];
  /** For `popd`, likewise. */
  pushed: readonly string[];
  home: string;
  remote: Remote | undefined;
  variables: Bindings;
  functions: Map<string, FunctionNode['body']>;
  /** `$0`, `$1` and so on, if they are known. */
  parameters: readonly string[] | undefined;
  stopsOnError: boolean;
  exited: boolean;
}

/** What surrounds one command. */
export interface Frame {
  stdin: string | undefined;
  /** Collects output that does not come back to the agent. */
  capture: { text: string } | undefined;
  via: readonly string[];
  loop: Command['loop'];
  after: Command | undefined;
  /** Collects the variables that the function around it keeps to itself. */
  locals: Set<string> | undefined;
}

export class PastLimit extends Error {}

/** The steps of reading that call each other, handed in so that their modules need not import each other. */
export interface Steps {
  script(script: ParsedScript | string, shell: Shell, frame: Frame): void;
  command(argv: string[], shell: Shell, frame: Frame): void;
}

type Budget = 'commands' | 'words' | 'expansion';

const PAST: Record<Budget, string> = {
  commands: `it runs more than ${LIMITS.commands} commands`,
  words: `it has more than ${LIMITS.words} arguments`,
  expansion: `it expands to more than ${LIMITS.expansion} characters`,
};

/** Builds one reading, within the limits. */
export class Trace {
  readonly spent: Record<Budget, number> = { commands: 0, words: 0, expansion: 0 };
  /** Work for the end of the call: traps. */
  readonly deferred: (() => void)[] = [];
  /** Functions and script files being read, which are not entered again. */
  readonly active = new Set<string>();
  /** Symbolic links that the call makes, with their targets. */
  readonly links = new Map<string, string>();
  private readonly origins = new Map<string, Command>();
  private depth = 0;

  constructor(
    readonly reading: Reading,
    readonly world: World,
    readonly read: Steps,
  ) {}

  spend(budget: Budget, amount: number): void {
    this.spent[budget] += amount;
    if (this.spent[budget] > LIMITS[budget]) throw new PastLimit(PAST[budget]);
  }

  descend(): void {
    if (++this.depth > LIMITS.nesting) throw new PastLimit(`it is nested more than ${LIMITS.nesting} levels deep`);
  }

  ascend(): void {
    this.depth--;
  }

  /** Stands for a command's output, and lets `link` find the command again wherever that text ends up. */
  outputOf(command: Command): string {
    const output = unknown(`$(${command.text})`);
    this.origins.set(output, command);
    return output;
  }

  /** Records that `command` receives `text`. */
  link(command: Command, text: string | undefined): void {
    if (text === undefined || this.origins.size === 0 || !hasUnknown(text)) return;
    this.spend('expansion', text.length);
    for (const part of new Set(unknownParts(text))) {
      const source = this.origins.get(part);
      if (!source || source === command || source.sinks.at(-1) === command) continue;
      source.sinks.push(command);
      command.sources.push(source);
    }
  }
}

const VERSIONED = /^(python|pypy|pip|ruby|gem|perl|php|node)(?:js|[\d.]+)$/;

export function programName(program: string): string {
  const name = baseName(program);
  return VERSIONED.exec(name)?.[1] ?? name;
}

export class ShellCommand implements Command {
  readonly program: string;
  readonly name: string;
  readonly args: string[];
  readonly cwd: string;
  readonly fallbackCwd: string | undefined;
  readonly remote: Remote | undefined;
  readonly via: readonly string[];
  readonly variables: Bindings;
  readonly stdin: string | undefined;
  readonly sources: Command[] = [];
  readonly sinks: Command[] = [];
  readonly printed: boolean;
  readonly loop: Command['loop'];
  readonly after: Command | undefined;
  #text: string | undefined;

  constructor(argv: readonly string[], shell: Shell, frame: Frame) {
    this.program = argv[0] ?? '';
    this.name = programName(this.program);
    this.args = argv.slice(1);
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
}

/** The key of a path in `written` and `folders`, which keeps other machines' files apart. */
export function fileKey(file: string, remote: Remote | undefined): string {
  return remote ? `${remote.name}:${file}` : file;
}
