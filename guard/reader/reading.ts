import type { Git } from '../git';
import type { Arguments } from '../programs/arguments';
import type { Operation } from '../programs/operations';
import type { Program } from '../programs/program';
import type { ToolCall } from '../types';
import type { Value } from './value';

// `Text` is `Value` for checks. Only inside the reader is it a raw string: see shell/unknown.ts.

/** Somewhere other than this machine. A `throwaway` is a container made for the one command. */
export interface Remote {
  kind: 'host' | 'container' | 'throwaway';
  name: string;
  /** Where a path in a container is on this machine, if it is mounted from here. */
  hostPath?(file: string): string | undefined;
}

/** A program's arguments, read as its declaration says. */
export interface Parsed<Text = Value> {
  /** That of its subcommand, if it was given one. It is empty for a program that the guard does not know. */
  readonly declaration: Program;
  readonly options: Arguments<Text>;
}

/** What a command only starts: the file of an interpreter, or the script of a package manager. */
export interface Launched<Text = Value> {
  kind: 'file' | 'package script';
  /** A file's bare name, or a script's name in package.json. */
  name: string;
  /** Its own arguments, then the launcher's options. */
  args: Text[];
}

/** A test that has come out one way by the time a command runs. */
export type Condition<Text = Value> =
  | { kind: 'exists'; path: Text; holds: boolean }
  /** The value is one of the choices. For `matches` they are shell patterns, as in `case`. */
  | { kind: 'equals' | 'matches'; value: Text; choices: Text[]; holds: boolean };

/** A line of a script on disk. */
export interface Place {
  file: string;
  line: number;
}

/** One program that would really run. */
export interface Command<Text = Value> extends Parsed<Text> {
  /** Unquoted and unwrapped. What cannot be known stays as it was written, such as `$OUT`. */
  readonly argv: string[];
  /** `argv` on one line, with the program's bare name first. */
  readonly text: string;
  /** The program as it was named, such as `.venv/bin/pip`. */
  program: Text;
  /** The program without its folder or version, such as `pip`. */
  name: string;
  args: Text[];
  /** A known program that this interpreter runs, such as `manage.py` in `python manage.py flush`. */
  readonly script: Parsed<Text> | undefined;
  readonly launches: Launched<Text> | undefined;
  /** For a filter such as grep: whether it prints the contents that it is given, and what it looks for. */
  readonly filter: { prints: boolean; pattern: Text } | undefined;
  /** Whether its declaration, or that of its script, says that it does this. */
  does(operation: Operation): boolean;
  /** What is known to be so if it runs, from the `if`, `case`, `&&` and `||` around it. */
  conditions: readonly Condition<Text>[];
  /** Where it is written, if that is in a script on disk and not in the call. */
  place: Place | undefined;
  /** Whether it runs, or with what, hangs on something that the reader could not work out. */
  unsure: boolean;
  cwd: Text;
  /** Where it runs instead if an earlier `cd` fails or is skipped. */
  fallbackCwd: Text | undefined;
  remote: Remote | undefined;
  /** The wrappers around it, outermost first, such as `sudo` and `xargs`. */
  via: readonly string[];
  /** Variables that the call has set by then. */
  variables: Variables<Text>;
  /** Its standard input, if it is given any. */
  stdin: Text | undefined;
  /** Commands whose output it receives, through a pipe, a substitution, a variable or a file. */
  sources: Command<Text>[];
  /** Commands that receive its output. */
  sinks: Command<Text>[];
  /** Whether its output comes back to the agent directly. */
  printed: boolean;
  /** The innermost loop around it. */
  loop: 'for' | 'while' | undefined;
  /** The command just before it in a chain of `&&`, which must have succeeded. */
  after: Command<Text> | undefined;
}

export interface Variables<Text = Value> {
  get(name: string): Text | undefined;
  /** Those that may have a value. */
  names(): string[];
}

/** Something that would happen to a path. */
export interface Effect<Text = Value> {
  /** `read` passes the contents on to the command's output, and `send` to another machine. */
  kind: 'read' | 'send' | 'write' | 'chmod' | 'delete';
  /** Absolute, unless it starts with an unknown part. It may hold wildcards; `**` stands for a search. */
  path: Text;
  /** It takes in everything below a folder. */
  recursive?: boolean;
  /** Where the contents come from, for a write, or go to, for a delete that is a move. */
  counterpart?: Text;
  /** A write that appends, edits in place, or spares a file that is already there. */
  keepsContents?: boolean;
  /** The path is a folder that the call has itself made by then, unless it was already there. */
  madeEarlier?: boolean;
  /** It happens only if an earlier `cd` fails or is skipped. */
  ifCdFails?: boolean;
  remote?: Remote;
  /** Absent for a file tool. */
  command?: Command<Text>;
}

/** What a call would do, worked out once for all checks. */
export interface Reading<Text = Value> {
  call: ToolCall;
  /** In the order they would run. */
  commands: Command<Text>[];
  /** The wrappers that were looked through, each with its whole line, such as `sudo -u app make`. */
  wrappers: Command<Text>[];
  /** Commands given `--help` or `--dry-run`. Checks pass over them, but a script of one's own may ignore the option. */
  previews: Command<Text>[];
  effects: Effect<Text>[];
  /** Text that the call itself writes to files, by path. */
  written: Map<string, Text>;
  /** Folders that the call itself makes. */
  folders: Set<string>;
  /** The scripts on disk that it runs, with their text. */
  scripts: Map<string, string>;
  /** Why the call could not be read in full. */
  unreadable?: string;
  git: Git;
}
