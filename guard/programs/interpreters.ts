// Shells, and the languages that have no file of their own here.

import type { Frame, RawCommand, Shell } from '../shell/state';
import { readOnce, scriptIn } from './code';
import { firstOperand, splitAt } from './launch';
import type { Program, Programs } from './program';
import { enter } from './unwrap';

export const SHELL: Program = {
  options: '-c -n -s -o= -O= --rcfile=',
  optionsEndAfter: 1,
  normalise: withPlusAsDash,
  runs: readShell,
  launches: (command) => firstOperand(command, '-c -n -s'),
};

function lineLanguage(language: 'ruby' | 'perl'): Program {
  return {
    options: '-e= -E= -I= -r= -M=',
    optionsEndAfter: 1,
    interprets: { language, code: '-e -E' },
    launches: (command) => firstOperand(command, '-e -E -c'),
    filters: { onlyWith: '-n -p -i', patternUnless: '-e -E', inPlace: '-i' },
  };
}

export const INTERPRETERS: Programs = {
  'sh|bash|zsh|dash|ksh|ash': SHELL,
  fish: { ...SHELL, runs: undefined },
  ruby: lineLanguage('ruby'),
  perl: lineLanguage('perl'),
  php: {
    options: '-r= -d=',
    optionsEndAfter: 1,
    interprets: { language: 'php', code: '-r' },
    launches: (command) => firstOperand(command, '-r -c'),
  },
  'Rscript|R': { does: { 'change-account-tools': ['... install\\.packages.*'] } },
};

/** `+x` and `+o name` are options too, though getopt would take them for the script. */
function withPlusAsDash(args: string[]): string[] {
  return args.map((arg) => (/^\+\w+$/.test(arg) ? (/o/i.test(arg) ? '-o' : '-x') : arg));
}

function readShell(command: RawCommand, shell: Shell, frame: Frame): boolean {
  const { args, options } = command;
  if (options.has('-n --version --help')) return false;
  const [, operands] = splitAt(command, 0);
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

/** Whether a shell stops on errors after these options, as `set` and `bash` take them: `-e`, `+eu`, `-o errexit`. */
export function errexitAfter(args: string[], before: boolean): boolean {
  let stops = before;
  for (let index = 0; /^[-+]-?\w/.test(args[index] ?? ''); index++) {
    const [, sign, letters = ''] = /^([-+])(\w*)/.exec(args[index] ?? '') ?? [];
    const named = /o/i.test(letters) ? args[++index] : undefined;
    if (letters.includes('e') || named === 'errexit') stops = sign === '-';
  }
  return stops;
}
