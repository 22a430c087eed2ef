import type { Function as FunctionNode, ParsedScript } from 'unbash';
import { LIMITS, SCRIPT_LIMITS } from '../limits';
import type { Command, Condition, Place, Reading, Remote } from '../reader/reading';
import { processorTime } from '../running-time';
import type { World } from '../world';
import { hasUnknown, unknown, unknownParts } from './unknown';
import type { Bindings } from './variables';

/** A command as the reader holds it, with unknown parts marked in its strings. */
export type RawCommand = Command<string>;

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
  functions: Map<string, { body: FunctionNode['body']; locate: Locate | undefined }>;
  /** `$0`, `$1` and so on, if they are known. */
  parameters: readonly string[] | undefined;
  /** What is known to be so at this point of the script. */
  conditions: readonly Condition<string>[];
  stopsOnError: boolean;
  exited: boolean;
  /** In a script on disk: the `exit`, `return`, `continue` or `break` that has surely run, so that what follows does not. */
  leaving: string | undefined;
  /** See `Command.unsure`. */
  unsure: boolean;
}

/** Finds the line for a position in the text of a script on disk. */
export type Locate = (position: number) => Place;

/** What surrounds one command. */
export interface Frame {
  stdin: string | undefined;
  /** Collects output that does not come back to the agent. */
  capture: { text: string } | undefined;
  via: readonly string[];
  loop: Command['loop'];
  after: RawCommand | undefined;
  /** Collects the variables that the function around it keeps to itself. */
  locals: Set<string> | undefined;
  place: Place | undefined;
  locate: Locate | undefined;
}

export class PastLimit extends Error {}

/** The steps of reading that call each other. They are handed in, so that the shell need know no program. */
export interface Steps {
  script(script: ParsedScript | string, shell: Shell, frame: Frame, locate?: Locate): void;
  command(argv: string[], shell: Shell, frame: Frame): void;
  /** Makes a command without recording it. */
  parse(argv: string[], shell: Shell, frame: Frame): RawCommand;
  output(command: RawCommand, shell: Shell): string;
}

type Budget = 'commands' | 'words' | 'expansion';

const PAST: Record<Budget, string> = {
  commands: `it runs more than ${LIMITS.commands} commands`,
  words: `it has more than ${LIMITS.words} arguments`,
  expansion: `it expands to more than ${LIMITS.expansion} characters`,
};

/** Builds one reading, within the limits. */
export class Trace {
  spent: Record<Budget, number> = { commands: 0, words: 0, expansion: 0 };
  /** Work for the end of the call: traps. */
  readonly deferred: (() => void)[] = [];
  /** Functions and script files being read, which are not entered again. */
  readonly active = new Set<string>();
  /** Symbolic links that the call makes, with their targets. */
  readonly links = new Map<string, string>();
  private readonly origins = new Map<string, RawCommand>();
  private depth = 0;
  /** Scripts on disk have budgets of their own, so that a large one cannot make the call unreadable. */
  private readonly scripts = { spent: { ...this.spent }, depth: 0, deadline: Number.POSITIVE_INFINITY };

  constructor(
    readonly reading: Reading<string>,
    readonly world: World,
    readonly read: Steps,
  ) {}

  spend(budget: Budget, amount: number): void {
    this.spent[budget] += amount;
    if (this.spent[budget] > LIMITS[budget]) throw new PastLimit(PAST[budget]);
    const looksAtClock = budget === 'commands' && this.scripts.depth > 0 && this.spent.commands % 32 === 0;
    if (looksAtClock && processorTime() > this.scripts.deadline) throw new PastLimit('its scripts take too long');
  }

  /** Reads a script on disk as far as the limits allow. What cannot be read is passed over. */
  inScript(read: () => void): void {
    const { scripts, spent, depth, reading } = this;
    const { unreadable } = reading;
    const active = this.active.size;
    const now = processorTime();
    scripts.deadline = Math.min(scripts.deadline, now + SCRIPT_LIMITS.milliseconds);
    if (scripts.depth >= SCRIPT_LIMITS.depth || now > scripts.deadline) return;
    scripts.depth++;
    this.spent = scripts.spent;
    try {
      read();
    } catch (error) {
      if (!(error instanceof PastLimit || error instanceof RangeError)) throw error;
      for (const unfinished of [...this.active].slice(active)) this.active.delete(unfinished);
    } finally {
      scripts.depth--;
      this.spent = spent;
      this.depth = depth;
      reading.unreadable = unreadable;
    }
  }

  descend(): void {
    if (++this.depth > LIMITS.nesting) throw new PastLimit(`it is nested more than ${LIMITS.nesting} levels deep`);
  }

  ascend(): void {
    this.depth--;
  }

  /** Stands for a command's output, and lets `link` find the command again wherever that text ends up. */
  outputOf(command: RawCommand): string {
    const output = unknown(`$(${command.text})`);
    this.origins.set(output, command);
    return output;
  }

  /** Records that `command` receives `text`. */
  link(command: RawCommand, text: string | undefined): void {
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

/** The key of a path in `written` and `folders`, which keeps other machines' files apart. */
export function fileKey(file: string, remote: Remote | undefined): string {
  return remote ? `${remote.name}:${file}` : file;
}
