// The one notation for what the guard knows of a program. docs/reader.md explains it with examples.

import type { Launched, Remote } from '../reader/reading';
import type { Outcome } from '../shell/conditions';
import type { Touch } from '../shell/effects';
import type { Frame, RawCommand, Shell } from '../shell/state';
import type { Arguments } from './arguments';
import type { Destinations } from './destinations';
import type { Operation } from './operations';

/** Programs or subcommands by name. `|` separates names that share a declaration. */
export type Programs = Record<string, Program>;

/** Fields that refer to options list them with spaces between, each by any one of its spellings. */
export interface Program {
  /**
   * As in `'-f|--force -o|--output= -p=?'`. `|` joins the spellings of one option, `=` says that it takes a value, and
   * `=?` that it takes one only in the same word. An option that is not listed is taken to have no value.
   */
  options?: string;
  /** Options that stand before the subcommand and may mean something else after it, such as git's `-C`. */
  leadingOptions?: string;
  /** It accepts the start of a long option, such as `--rec`. */
  abbreviates?: boolean;
  /** After this many operands, all that is left is an operand. */
  optionsEndAfter?: number;
  /** Likewise after one of these options. */
  lastOptions?: string;
  /** Rewrites arguments that getopt would misread. */
  normalise?(args: string[]): string[];
  /** Each inherits the options and other fields of its parent. `*` stands for any other subcommand. */
  subcommands?: Programs;

  wraps?: Wrapper;
  /** Reads what it runs, where `wraps` cannot say it. Returns true if running that is all it does. */
  runs?(command: RawCommand, shell: Shell, frame: Frame): boolean;
  /** Reads what it runs besides its own work, as with `find -exec`. */
  alsoRuns?(command: RawCommand, shell: Shell, frame: Frame): void;
  interprets?: Interpreter;
  /** It is given code among other things, as a framework's console is. */
  evaluates?: { language: Language; code(options: Arguments<string>, stdin?: string): string | undefined };
  launches?(command: RawCommand): Launched<string> | undefined;

  /** Patterns of subcommands and options for each operation: see operations.ts. */
  does?: Partial<Record<Operation, string[]>>;
  /** What it does to the files that it names. */
  effects?(command: RawCommand, shell: Shell): Touch[];
  /** The hosts that it names, so that a session can ask about them before the call runs. */
  connects?: Destinations;
  filters?: TextFilter;
  sql?: SqlClient;

  /** What it prints, if that can be known. A list of files is given as patterns. */
  output?(command: RawCommand, shell: Shell): string | undefined;
  /** What its exit status tells. */
  tests?(command: RawCommand, shell: Shell): Outcome | undefined;
  changesShell?(command: RawCommand, shell: Shell, frame: Frame): void;
}

export type Language = 'python' | 'javascript' | 'ruby' | 'perl' | 'php' | 'awk';

/** A program that runs a file, its input, or inline code. */
export interface Interpreter {
  language: Language;
  /** Options whose value is code. */
  code: string;
  /** Those of them with which it prints the result. */
  printsResult?: string;
  /** Options whose value is a module to run in place of a file. */
  module?: string;
}

/** How a program runs another command. */
export interface Wrapper {
  /** Operands that come before the command, such as a host or a duration. */
  operands?: number;
  /** The command comes after `--`, whatever is before it. */
  afterDashes?: boolean;
  /** The command's words are joined and given to a shell. */
  joins?: boolean;
  /** Options whose value is a shell script. */
  script?: string;
  /** Given no command, it runs its input as a shell script. */
  stdin?: boolean;
  /** Options whose value is the folder to run in. */
  folder?: string;
  /** Options with which it runs nothing. */
  inert?: string;
  remote?: Remote['kind'];
  /** The command runs in the calling shell, so that its `cd` lasts. */
  sameShell?: boolean;
  /** The command names a package, perhaps with a version. */
  package?: boolean;
  /** Words that its options put in front of the command. */
  prefix?(options: Arguments<string>): string[];
}

/** A program that prints what is in its files or its input. */
export interface TextFilter {
  /** It is a filter only with one of these options, as in `perl -pe`. */
  onlyWith?: string;
  /** Its first operand is a pattern or program, unless one of these options gives that. */
  patternUnless?: string;
  /** Options with which it prints none of the contents. */
  quiet?: string;
  /** Options with which it searches folders; `true` if it always does. */
  recursive?: string | true;
  /** Options whose value limits a search to some names. */
  include?: string;
  /** Options with which it rewrites its files instead. */
  inPlace?: string;
  /** Options that name a file for its output; `true` if its second operand does. */
  output?: string | true;
  /** Whether it lists `NAME=value` lines without their values. */
  hidesValues?(options: Arguments<string>, pattern: string): boolean;
}

export type Dialect = 'postgresql' | 'mysql' | 'sqlite' | 'duckdb' | 'mssql' | 'clickhouse' | 'bigquery' | 'generic';

/** Where a database client takes SQL from, besides its input. */
export interface SqlClient {
  dialect: Dialect;
  /** Options whose value is SQL. */
  inline?: string;
  /** Options whose value is a file of SQL. */
  file?: string;
  /** Options whose SQL runs before its input, and not in place of it. */
  startUp?: string;
  /** The operands after this many are SQL. */
  afterOperands?: number;
  /** Its first operand is the database's file. */
  opensFile?: boolean;
}
