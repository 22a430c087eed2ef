// What a failure's text says.

const EXIT_LINE = /^(?:Error: )?Exit code:? (-?\d+)\s*/i;
const TELLING =
  /error|fatal|fail|not found|no such|no module|denied|refused|cannot|can't|unable|invalid|unknown|illegal|unrecogni|missing|usage:/i;
const NOT_FOUND = /command not found|: not found$|is not recognized as/i;
/** The command was wrong, whatever the state of the code. */
const WRONG_COMMAND =
  /missing script|no rule to make target|unrecognized (?:argument|option)|(?:unknown|invalid|illegal) (?:option|command|flag)|no module named '?(?:pytest|mypy|ruff)/i;
/** A script died of the machine, and not of its own code. */
const WRONG_MACHINE = /no module named|cannot find module|permission denied|connection refused|externally-managed/i;
/** The code that is being written is at fault. */
const WORK_ERROR =
  /Traceback \(most recent|Assertion(?:Error| failed)|(?:Syntax|Type|Reference|Name)Error|\b\d+ (?:failed|failing)\b|^\s*(?:--- )?FAIL(?:ED)?\b|\berror(?: TS\d+|\[E\d+\])|:\d+:\d+: error|(?:build|compilation|tests?) failed|could not compile|panicked at/im;

export interface Failure {
  /** The line that says most. */
  line: string;
  /** That line without what differs from one time to the next. */
  key: string;
  /** Nothing but an exit code. */
  silent: boolean;
  cause: 'not_found' | 'wrong_command' | 'work' | 'other';
}

export function readFailure(error = ''): Failure {
  const code = EXIT_LINE.exec(error)?.[1];
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes
  const text = error.replace(EXIT_LINE, '').replace(/\x1b\[[\d;]*m/g, '');
  const lines = text.split('\n').flatMap((line) => line.trim().slice(0, 200) || []);
  // Python says what went wrong last.
  const telling = text.includes('Traceback (') ? lines.at(-1) : lines.find((line) => TELLING.test(line));
  const line = telling ?? lines[0] ?? (code ? `Exit code ${code}` : 'No error text');
  const silent = lines.length === 0;
  return { line, key: silent ? line : normalise(line), silent, cause: causeOf(text, line, code) };
}

function causeOf(text: string, line: string, code: string | undefined): Failure['cause'] {
  if (NOT_FOUND.test(line) || code === '127') return 'not_found';
  if (WRONG_COMMAND.test(line)) return 'wrong_command';
  return WORK_ERROR.test(text) && !WRONG_MACHINE.test(line) ? 'work' : 'other';
}

function normalise(line: string): string {
  if (NOT_FOUND.test(line)) return 'command not found';
  return line
    .toLowerCase()
    .replace(/\B'[^']*'|"[^"]*"|`[^`]*`|‘[^’]*’/g, '_')
    .replace(/\S*(?:[/\d]|\w\.\w)\S*/g, '_')
    .replace(/\s+/g, ' ');
}
