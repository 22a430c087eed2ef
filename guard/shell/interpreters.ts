import { errexitAfter } from './builtins';
import { readInlineScript } from './inline-script';
import { byName, Options, wordsOf } from './options';
import { resolvePath } from './paths';
import type { Command } from './reading';
import { type Frame, fileKey, programName, type Shell } from './state';
import { startsUnknown, unknownParts } from './unknown';
import { enter } from './unwrap';

export const SHELLS = 'sh bash zsh dash ksh ash';

/** `code` lists the options whose value is a program. */
export const LANGUAGES = byName<{ code: string; valued: string }>({
  'python pypy': { code: '-c', valued: '-c -m -W -X' },
  'node bun tsx ts-node': {
    code: '-e --eval -p --print -pe',
    valued: '-e --eval -p --print -pe -r --require --import --input-type --loader --env-file -C --conditions',
  },
  'ruby perl': { code: '-e -E', valued: '-e -E -I -r -M' },
  php: { code: '-r', valued: '-r -d' },
});

/** Python modules that are also programs of the same name. */
const MODULES = 'pip pipx alembic django flask uv poetry playwright sqlite3';

/**
 * Reads the code that a command is given to run: inline, on its input, or in a file that the call itself wrote.
 * Returns true if that is all the command does.
 */
export function interpret(command: Command, shell: Shell, frame: Frame): boolean {
  const { name, program, args } = command;
  if (wordsOf(SHELLS).has(name)) return readShell(command, shell, frame);
  if (name === 'source' || name === '.') {
    const script = scriptIn(args[0], command, shell);
    if (script !== undefined && !/env[\w.-]*$/.test(args[0] ?? ''))
      readOnce(script, shell, { ...frame, stdin: undefined });
    return false;
  }
  const embedded = embeddedCode(command);
  if (embedded)
    readInlineScript(embedded, { ...shell }, { ...frame, stdin: undefined, via: [...frame.via, name] }, false);
  if (LANGUAGES.has(name)) return readLanguage(command, shell, frame);

  const script = program.includes('/') ? scriptIn(program, command, shell) : undefined;
  if (script === undefined) return false;
  const shebang = /^#![ \t]*(?:\S*\/env +)?(\S+)/.exec(script.slice(0, 200))?.[1];
  const interpreter = programName(shebang ?? 'sh');
  if (!wordsOf(SHELLS).has(interpreter) && !LANGUAGES.has(interpreter)) return false;
  shell.trace.read.command([interpreter, program, ...args], shell, enter(command, shell, frame));
  return true;
}

/** Code that a framework's console or another tool is given to run. */
function embeddedCode({ name, args, stdin }: Command): string | undefined {
  if (name.endsWith('awk')) return args.find((arg) => arg.includes('system('));
  if (name === 'deno') return args[0] === 'eval' ? args.at(-1) : undefined;
  if (name === 'rails') return args[0] === 'runner' ? args.at(-1) : undefined;
  const isConsole = (name === 'python' && args[1] === 'shell') || (name === 'php' && args[1] === 'tinker');
  return isConsole ? (new Options(args, '-c --command --execute').value('-c --command --execute') ?? stdin) : undefined;
}

function scriptIn(file: string | undefined, { stdin }: Command, { cwd, remote, trace }: Shell): string | undefined {
  if (file === undefined || file === '-' || file === '/dev/stdin') return stdin;
  return trace.reading.written.size > 0
    ? trace.reading.written.get(fileKey(resolvePath(cwd, file), remote))
    : undefined;
}

/** A script that runs itself is read once. */
function readOnce(script: string, shell: Shell, frame: Frame): void {
  const { active, read } = shell.trace;
  if (active.has(script)) return;
  active.add(script);
  read.script(script, shell, frame);
  active.delete(script);
}

/** `+x` and `+o name` are options too, though getopt would take them for the script. */
export function withPlusAsDash(args: string[]): string[] {
  return args.map((arg) => (/^\+\w+$/.test(arg) ? (/o/i.test(arg) ? '-o' : '-x') : arg));
}

function readShell(command: Command, shell: Shell, frame: Frame): boolean {
  const { args } = command;
  const options = new Options(withPlusAsDash(args), '-o -O --rcfile', 1);
  if (options.has('-n --version --help')) return false;
  const operands = args.slice(args.length - options.operands.length);
  const [first, ...rest] = operands;
  const fromStdin = !options.has('-c') && (options.has('-s') || first === undefined || first === '-');
  const script = options.has('-c') ? first : scriptIn(fromStdin ? undefined : first, command, shell);
  if (script === undefined) return false;

  let parameters = options.has('-c') ? rest : operands;
  if (fromStdin || parameters.length === 0) parameters = [command.name, ...parameters];
  const child: Shell = {
    ...shell,
    variables: shell.variables.inherited(),
    functions: new Map(shell.functions),
    parameters,
    stopsOnError: errexitAfter(args, false),
  };
  readOnce(script, child, enter(command, shell, fromStdin ? { ...frame, stdin: undefined } : frame));
  return true;
}

function readLanguage(command: Command, shell: Shell, frame: Frame): boolean {
  const { name, args, program } = command;
  const { code, valued } = LANGUAGES.get(name) ?? {};
  const moduleAt = name === 'python' ? args.findIndex((arg) => !/^-[IuBsEO]+$/.test(arg)) : -1;
  if (args[moduleAt] === '-m') {
    const [module = '', ...rest] = args.slice(moduleAt + 1);
    if (module === 'json.tool') shell.trace.read.command(['cat', ...rest], shell, enter(command, shell, frame));
    if (!wordsOf(MODULES).has(module)) return module === 'json.tool';
    // The interpreter's folder says which environment the module works on.
    const folder = program.slice(0, program.lastIndexOf('/') + 1);
    shell.trace.read.command([folder + module, ...rest], shell, enter(command, shell, frame));
    return true;
  }

  const options = new Options(args, valued, 1);
  const inline = options.values(code).filter((value) => value !== 'e');
  const source = inline.length > 0 ? inline.join('\n') : scriptIn(options.operands[0], command, shell);
  if (source === undefined) return false;
  const inner = { ...frame, stdin: undefined, via: [...frame.via, name] };
  // Code that comes from elsewhere is recorded as an unknown program, as it is when a shell runs it.
  if (startsUnknown(source)) shell.trace.read.command(unknownParts(source).slice(0, 1), shell, inner);
  else {
    const parameters = inline.length > 0 ? [name, ...options.operands] : options.operands;
    readInlineScript(source, { ...shell, parameters }, inner, options.has('-p --print -pe'));
  }
  return false;
}
