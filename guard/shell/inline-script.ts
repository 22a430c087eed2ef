import { LIMITS } from '../limits';
import { Expressions, type Value } from './expressions';
import { byName } from './options';
import type { Frame, Shell } from './state';
import { startsUnknown, unknown } from './unknown';

/** The shell command that does what a call does, or a shell script. */
type Equivalent = string[] | string | undefined;

interface Call {
  args: Value[];
  /** What it is called on: `os` in `os.remove(…)`. */
  owner: string;
  /** That owner's value, where it is a path. */
  receiver: Value;
  /** The source text of its arguments, roughly. */
  rest: string;
  /** The whole script. */
  source: string;
}

/** Stands for a database call in a script. Its one argument is the SQL. */
export const EXECUTE_SQL = '(sql)';

const SQL_START =
  /^\s*(?:select|insert|update|delete|drop|truncate|alter|create|with|replace|merge|grant|begin|pragma)\b/i;
const DATABASE_DRIVER =
  /sqlite|psycopg|asyncpg|mysql|sqlalchemy|duckdb|['"]pg['"]|postgres|prisma|knex|django\.db|ActiveRecord|\bDB::/i;

const CALLS = byName<(call: Call) => Equivalent>({
  'rmtree rm_rf rm_r remove_tree remove_dir rimraf rimrafSync removeSync emptyDirSync': ({ args, source }) =>
    // In a longer script, a folder that cannot be worked out is nearly always one that the script made.
    onPath(['rm', '-r'], args[0] ?? (source.trim().includes('\n') ? undefined : unknown('(a folder)'))),
  'rm rmSync rmdir rmdirSync': ({ args, rest }) => onPath(rest.includes('recursive') ? ['rm', '-r'] : ['rm'], args[0]),
  'remove unlink unlinkSync': ({ args, owner, receiver }) =>
    onPath(['rm'], receiver ?? (/^(?:os|fs|File|\))$/.test(owner) ? args[0] : undefined)),
  'open openSync': ({ args, receiver }) => {
    const [file, mode] = receiver ? [receiver, args[0]] : args;
    if (typeof mode !== 'string' || !/^[wax>]|\+/.test(mode)) return onPath(['cat'], file);
    return onPath(/^(?:w|>(?!>))/.test(mode) ? ['tee'] : ['tee', '-a'], file);
  },
  'readFile readFileSync file_get_contents readfile readTextFileSync': ({ args }) => onPath(['cat'], args[0]),
  dotenv_values: ({ args }) => onPath(['cat'], args[0] ?? '.env'),
  config: ({ rest }) => (rest.startsWith('config().parsed') ? ['cat', '.env'] : undefined),
  'read_text read_bytes': ({ receiver }) => onPath(['cat'], receiver),
  'read readlines': ({ args, owner }) => (owner === 'File' ? onPath(['cat'], args[0]) : undefined),
  'writeFile writeFileSync': ({ args }) => onPath(['tee'], args[0]),
  file_put_contents: ({ args, rest }) => onPath(rest.includes('FILE_APPEND') ? ['tee', '-a'] : ['tee'], args[0]),
  'appendFile appendFileSync': ({ args }) => onPath(['tee', '-a'], args[0]),
  'write_text write_bytes': ({ receiver }) => onPath(['tee'], receiver),
  write: ({ args, owner }) => (owner === 'File' ? onPath(['tee'], args[0]) : undefined),
  'copy copy2 copyfile copyFileSync move rename renameSync': ({ args: [from, to], owner }) =>
    /^(?:shutil|os|fs|\))$/.test(owner) && typeof from === 'string' ? onPath(['cp', from], to) : undefined,
  chdir: ({ args }) => onPath(['cd'], args[0] ?? unknown('(a folder)')),
  'system popen execSync shell_exec getoutput getstatusoutput check_call check_output Popen': ({ args }) => args[0],
  'run call': ({ args, owner }) => (/^(?:subprocess|sp)$/.test(owner) ? args[0] : undefined),
  exec: ({ args, owner, source }) =>
    /^(?:cp|child_process|\)|)$/.test(owner) && source.includes('child_process') ? args[0] : undefined,
  sync: ({ args, source }) => (source.includes('rimraf') ? onPath(['rm', '-r'], args[0]) : undefined),
  'spawn spawnSync execFile execFileSync': ({ args: [program, list] }) =>
    typeof program === 'string' && Array.isArray(list) ? [program, ...list] : program,
});

const SQL_CALLS =
  /^(?:execute(?:many|script)?|exec|query|run|prepare|raw|sql|statement|exec_driver_sql|\$(?:execute|query)Raw(?:Unsafe)?)$/;
const WORTH_READING =
  /rm(?:tree|_r|Sync|dir|\()|rimraf|remove|unlink|emptyDir|open|[rR]ead|write|appendFile|_contents|dotenv_v|copy|move|rename|system|exec|spawn|subprocess|query|statement|sqlite|parsed|environ|process\.env|ENV/;
const PRINTS = /print|console\.|stdout|puts|echo|\bp /;
const NAMES_ONLY = /split\(['"]=['"](?:, ?1)?\)\[0\]|\.keys\(/;
const DUMPS_ENVIRONMENT =
  /(?:print|log|dumps|stringify|puts)[( ]{1,3}(?:dict\()?(?:os\.environ|process\.env|ENV)\s{0,3}(?:[),]|$)|in os\.environ\.items\(\)(?![^\n]{0,80}\n?[^\n]{0,40}\bif\b)/;

function onPath(argv: string[], file: Value): Equivalent {
  return file === undefined ? undefined : [...argv, '--', ...[file].flat()];
}

/** Reads the obvious calls in a script, as the shell commands that do the same. Strings and comments are not calls. */
export function readInlineScript(source: string, shell: Shell, frame: Frame, printsResult: boolean): void {
  if (source.length > LIMITS.syntaxLength || !WORTH_READING.test(source)) return;
  const { trace } = shell;
  trace.spend('expansion', source.length * 20);
  const language = frame.via.at(-1) ?? '';
  const tokens = tokenize(source, /^(?:node|bun|deno|tsx|ts-node)$/.test(language));
  const expressions = new Expressions(tokens, shell);
  const quiet = { ...frame, capture: { text: '' } };
  const inner = !frame.capture && (printsResult || (PRINTS.test(source) && !NAMES_ONLY.test(source))) ? frame : quiet;
  const usesDatabase = DATABASE_DRIVER.test(source) && !source.includes(':memory:');
  const valueAt = (index: number): Value => {
    expressions.at = index;
    return expressions.value();
  };

  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    if (next === '=' && tokens[index + 2] !== '=' && !/^[(,.]$/.test(tokens[index - 1] ?? '')) {
      expressions.variables.set(token, valueAt(index + 2));
    }
    if (token === 'for' && tokens[index + 2] === 'in') expressions.variables.set(next ?? '', valueAt(index + 3));
    // Ruby and Perl need no brackets.
    const bare = next !== '(';
    if (
      bare &&
      !(/^(?:rm_rf?|system|rmtree)$/.test(token) && /^[\w'"]/.test(next ?? '') && /^(?:ruby|perl)$/.test(language))
    )
      continue;
    const translate = CALLS.get(token);
    const maybeSql = usesDatabase && SQL_CALLS.test(token);
    if (!translate && !maybeSql) continue;

    // In a comprehension, the loop comes after the call.
    if (tokens[index + 4] === 'for' && tokens[index + 6] === 'in') {
      expressions.variables.set(tokens[index + 5] ?? '', valueAt(index + 7));
    }
    expressions.at = index + (bare ? 1 : 2);
    const args = expressions.list();
    const owner = tokens[index - 1] === '.' ? (tokens[index - 2] ?? '') : '';
    const [first] = args;
    let equivalent: Equivalent;
    if (maybeSql && typeof first === 'string' && SQL_START.test(first)) equivalent = [EXECUTE_SQL, first];
    else if (maybeSql && /^(?:execute|query)/.test(token))
      equivalent = [EXECUTE_SQL, typeof first === 'string' ? first : unknown('(a value)')];
    else {
      const receiver = owner ? receiverOf(tokens, index, valueAt) : undefined;
      equivalent = translate?.({
        args,
        owner,
        receiver,
        source,
        rest: tokens.slice(index, index + 40).join(''),
      });
    }
    if (equivalent === undefined || equivalent.length === 0 || startsUnknown(equivalent[0] ?? '')) continue;
    trace.spend('commands', 1);
    if (Array.isArray(equivalent)) trace.read.command(equivalent, shell, inner);
    else readShellString(equivalent, shell, frame.capture ? quiet : frame);
  }
  if (/environ|env|ENV/.test(source)) {
    const code = source.replace(/(['"])[^'"\n]{0,200}\1/g, '""');
    if (DUMPS_ENVIRONMENT.test(code) || (printsResult && code.trim() === 'process.env'))
      trace.read.command(['env'], shell, inner);
  }
}

/** The string was only worked out roughly, so a syntax error in it may be the reader's and not the agent's. */
function readShellString(script: string, shell: Shell, frame: Frame): void {
  const { reading, read } = shell.trace;
  const { unreadable } = reading;
  read.script(script, { ...shell }, frame);
  reading.unreadable = unreadable;
}

/** The value of `Path('x')` in `Path('x').unlink()`, where `index` is the method's. */
function receiverOf(tokens: string[], index: number, valueAt: (index: number) => Value): Value {
  let start = index - 2;
  for (let depth = 0; start > 0 && start > index - 40; start--) {
    if (tokens[start] === ')') depth++;
    if (tokens[start] === '(') depth--;
    const before = tokens[start - 1] ?? '';
    const continues =
      before === '.' || tokens[start] === '.' || (tokens[start] === '(' && /^(?!print$)\w/.test(before));
    if (depth === 0 && !continues) break;
  }
  // Ends the expression before the method.
  tokens[index - 1] = ';';
  const value = valueAt(start);
  tokens[index - 1] = '.';
  return value;
}

const STRING = String.raw`"(?:[^"\\\n]+|\\[^])*"?|'(?:[^'\\\n]+|\\[^])*'?`;
const SCRIPT_TOKEN = new RegExp(
  String.raw`#.*|[rbfRBF]{0,2}(?:"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${STRING})|[\w$]+|\S|\n`,
  'g',
);
const JAVASCRIPT_TOKEN = new RegExp(
  String.raw`//.*|/\*[^]*?(?:\*/|$)|\x60(?:[^\x60\\]+|\\[^])*\x60?|${STRING}|[\w$]+|\S`,
  'g',
);

function tokenize(source: string, isJavaScript: boolean): string[] {
  const tokens: string[] = [];
  let depth = 0;
  for (const token of source.match(isJavaScript ? JAVASCRIPT_TOKEN : SCRIPT_TOKEN) ?? []) {
    if (token === '(' || token === '[') depth++;
    else if (token === ')' || token === ']') depth--;
    const isComment = token[0] === '#' || (token[0] === '/' && token.length > 1);
    if (!isComment && (token !== '\n' || depth <= 0)) tokens.push(token);
  }
  return tokens;
}
