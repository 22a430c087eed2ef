import type { Git } from '../git';
import type { ToolCall } from '../types';

/** Somewhere other than this machine. A `throwaway` is a container made for the one command. */
export interface Remote {
  kind: 'host' | 'container' | 'throwaway';
  name: string;
  /** Where a path in a container is on this machine, if it is mounted from here. */
  hostPath?(file: string): string | undefined;
}

/** One program that would really run. Fields other than `argv` and `text` may hold unknown parts: see `shown`. */
export interface Command {
  /** Unquoted and unwrapped. What cannot be known stays as it was written, such as `$OUT`. */
  readonly argv: string[];
  /** `argv` on one line, with the program's bare name first. */
  readonly text: string;
  /** The program as it was named, such as `.venv/bin/pip`. */
  program: string;
  /** The program without its folder or version, such as `pip`. */
  name: string;
  args: string[];
  cwd: string;
  /** Where it runs instead if an earlier `cd` fails or is skipped. */
  fallbackCwd: string | undefined;
  remote: Remote | undefined;
  /** The wrappers around it, outermost first, such as `sudo` and `xargs`. */
  via: readonly string[];
  /** Variables that the call has set by then. */
  variables: Variables;
  /** Its standard input, if it is given any. */
  stdin: string | undefined;
  /** Commands whose output it receives, through a pipe, a substitution, a variable or a file. */
  sources: Command[];
  /** Commands that receive its output. */
  sinks: Command[];
  /** Whether its output comes back to the agent directly. */
  printed: boolean;
  /** The innermost loop around it. */
  loop: 'for' | 'while' | undefined;
  /** The command just before it in a chain of `&&`, which must have succeeded. */
  after: Command | undefined;
}

export interface Variables {
  get(name: string): string | undefined;
}

/** Something that would happen to a path. */
export interface Effect {
  /** `read` passes the contents on to the command's output, and `send` to another machine. */
  kind: 'read' | 'send' | 'write' | 'chmod' | 'delete';
  /** Absolute, unless it starts with an unknown part. It may hold wildcards; `**` stands for a search. */
  path: string;
  /** It takes in everything below a folder. */
  recursive?: boolean;
  /** Where the contents come from, for a write, or go to, for a delete that is a move. */
  counterpart?: string;
  /** A write that appends, edits in place, or spares a file that is already there. */
  keepsContents?: boolean;
  /** The path is a folder that the call has itself made by then, unless it was already there. */
  madeEarlier?: boolean;
  /** It happens only if an earlier `cd` fails or is skipped. */
  ifCdFails?: boolean;
  remote?: Remote;
  /** Absent for a file tool. */
  command?: Command;
}

/** What a call would do, worked out once for all checks. */
export interface Reading {
  call: ToolCall;
  /** In the order they would run. */
  commands: Command[];
  /** The wrappers that were looked through, each with its whole line, such as `sudo -u app make`. */
  wrappers: Command[];
  /** Commands given `--help` or `--dry-run`. Checks pass over them, but a script of one's own may ignore the option. */
  previews: Command[];
  effects: Effect[];
  /** Text that the call itself writes to files, by path. */
  written: Map<string, string>;
  /** Folders that the call itself makes. */
  folders: Set<string>;
  /** Why the call could not be read in full. */
  unreadable?: string;
  git: Git;
}
