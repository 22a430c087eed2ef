/** A call past one of the reader's limits is unreadable. Each is far above what agents really send. */
export const LIMITS = {
  /** Characters in one shell command, heredocs included. */
  commandLength: 8_000_000,
  /** Characters of shell syntax in it, which leaves out the bodies of heredocs and quoted text. */
  syntaxLength: 500_000,
  /** Commands in one call, with loops and functions unrolled. */
  commands: 10_000,
  /** Arguments in one call, likewise. */
  words: 100_000,
  /** Levels of blocks, substitutions, functions and wrappers inside each other. */
  nesting: 64,
  /** Characters that variables, braces and nested scripts may expand to. */
  expansion: 48_000_000,
  /** Characters of SQL that are parsed. Longer text is judged by its keywords, and is never provably a read. */
  sqlLength: 100_000,
  /** Bytes of a SQL file that are worth opening. */
  fileBytes: 1_000_000,
  /** All looks at git for one call. */
  gitMilliseconds: 1000,
} as const;

/** For all the scripts on disk that one call runs. What lies past one of these is left unread, and the call may run. */
export const SCRIPT_LIMITS = {
  files: 64,
  /** Scripts, package scripts and runs of make inside each other. */
  depth: 8,
  /** Characters in a shell script, a package.json, a Makefile or a justfile. */
  fileLength: 256_000,
  /** Characters in a Python or JavaScript file, whose parsers are slower. */
  codeLength: 64_000,
  /** Processor time. */
  milliseconds: 200,
} as const;
