import { LIMITS } from '../../limits';
import type { Frame, Shell } from '../../shell/state';
import { startsUnknown } from '../../shell/unknown';
import type { Language } from '../program';
import { equivalentOf } from './calls';
import { Evaluator } from './evaluate';
import { parseJavaScript, parsePython } from './parse';
import { scanScript } from './scan';
import type { Node } from './syntax';

export interface InlineScript {
  source: string;
  language: Language;
  /** The interpreter prints its value, as `node -p` does. */
  printsResult: boolean;
}

/** A script with none of these has no call that matters, and is not parsed. */
export const WORTH_READING =
  /rm(?:tree|_r|Sync|dir|\()|rimraf|remove|unlink|emptyDir|open|[rR]ead|write|appendFile|_contents|dotenv_v|copy|move|rename|system|exec|spawn|subprocess|query|statement|sqlite|parsed|environ|process\.env|ENV/;
const PRINTS = /print|console\.|stdout|puts|echo|\bp /;
const NAMES_ONLY = /split\(['"]=['"](?:, ?1)?\)\[0\]|\.keys\(/;
const DUMPS_ENVIRONMENT =
  /(?:print|log|dumps|stringify|puts)[( ]{1,3}(?:dict\()?(?:os\.environ|process\.env|ENV)\s{0,3}(?:[),]|$)|in os\.environ\.items\(\)(?![^\n]{0,80}\n?[^\n]{0,40}\bif\b)/;

const DATABASE_DRIVER =
  /sqlite|psycopg|asyncpg|mysql|sqlalchemy|duckdb|['"]pg['"]|postgres|prisma|knex|django\.db|ActiveRecord|\bDB::/i;

/** Reads the obvious calls in a script, as the shell commands that do the same. */
export function readInlineScript({ source, language, printsResult }: InlineScript, shell: Shell, frame: Frame): void {
  if (source.length > LIMITS.syntaxLength || !WORTH_READING.test(source)) return;
  const { trace } = shell;
  trace.spend('expansion', source.length * 20);
  const quiet = { ...frame, capture: { text: '' } };
  const prints = printsResult || (PRINTS.test(source) && !NAMES_ONLY.test(source));
  const inner = prints && !frame.capture ? frame : quiet;
  const usesDatabase = opensDatabase(source);

  const evaluator = new Evaluator(shell, (call) => {
    const equivalent = equivalentOf(call, source, usesDatabase);
    if (equivalent === undefined || equivalent.length === 0 || startsUnknown(equivalent[0] ?? '')) return;
    trace.spend('commands', 1);
    if (Array.isArray(equivalent)) trace.read.command(equivalent, shell, inner);
    else readShellString(equivalent, shell, frame.capture ? quiet : frame);
  });
  evaluator.evaluate(parse(source, language));
  if (dumpsEnvironment(source, printsResult)) trace.read.command(['env'], shell, inner);
}

export function opensDatabase(source: string): boolean {
  return DATABASE_DRIVER.test(source) && !source.includes(':memory:');
}

export function parse(source: string, language: Language): Node {
  if (language === 'python') return parsePython(source);
  return language === 'javascript' ? parseJavaScript(source) : scanScript(source);
}

function dumpsEnvironment(source: string, printsResult: boolean): boolean {
  if (!/env|ENV/.test(source)) return false;
  const code = source.replace(/(['"])[^'"\n]{0,200}\1/g, '""');
  return DUMPS_ENVIRONMENT.test(code) || (printsResult && code.trim() === 'process.env');
}

/** The string was only worked out roughly, so a syntax error in it may be the reader's and not the agent's. */
function readShellString(script: string, shell: Shell, frame: Frame): void {
  const { reading, read } = shell.trace;
  const { unreadable } = reading;
  read.script(script, { ...shell }, frame);
  reading.unreadable = unreadable;
}
