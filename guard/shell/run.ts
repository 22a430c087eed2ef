import { BUILTINS } from './builtins';
import { recordEffect } from './effects';
import { touchesOf } from './file-programs';
import { readFd, readFind } from './find';
import { interpret } from './interpreters';
import { byName, Options } from './options';
import { outputOf } from './outputs';
import type { Command } from './reading';
import { readFile } from './redirects';
import { type Frame, type Shell, ShellCommand } from './state';
import { unknown } from './unknown';
import { enter, unwrap } from './unwrap';

/** Reads one command whose arguments are expanded: looks through wrappers, then records what is left. */
export function readCommand(argv: string[], shell: Shell, frame: Frame): void {
  const { trace } = shell;
  trace.descend();
  const command = new ShellCommand(argv, shell, frame);
  const spread = FOR_EACH_PROGRAMS.get(command.name);
  if (spread) spread(command, shell, frame);
  else if (!unwrap(command, shell, frame) && !interpret(command, shell, frame)) record(command, shell, frame);
  trace.ascend();
}

const ONLY_TELLS = /^--(?:help|dry-?run(?:=(?:true|client|server))?)$/;
const PRINTS_ARGUMENTS = /^(?:echo|printf)$/;

function onlyTells({ name, args }: Command): boolean {
  for (const arg of args) {
    if (arg === '--') break;
    if (arg[1] === '-' && ONLY_TELLS.test(arg)) return !PRINTS_ARGUMENTS.test(name);
  }
  return false;
}

function record(command: Command, shell: Shell, frame: Frame): void {
  const { trace } = shell;
  if (onlyTells(command)) trace.reading.previews.push(command);
  else {
    trace.reading.commands.push(command);
    trace.link(command, command.program);
    for (const arg of command.args) trace.link(command, arg);
    if (command.stdin && !PRINTS_ARGUMENTS.test(command.name)) trace.link(command, command.stdin);
    for (const touch of touchesOf(command, shell)) recordEffect(touch, command, shell);
    BUILTINS.get(command.name)?.(command, shell, frame);
  }
  if (frame.capture) frame.capture.text += outputOf(command, shell);
}

/** Programs that run a command for each of many items. */
const FOR_EACH_PROGRAMS = byName<(command: Command, shell: Shell, frame: Frame) => void>({
  'find fd fdfind': (command, shell, frame) => {
    const { matches, deletes, commands } = (command.name === 'find' ? readFind : readFd)(command.args);
    record(command, shell, commands.length > 0 && frame.capture ? { ...frame, capture: { text: '' } } : frame);
    if (deletes) for (const path of matches) recordEffect({ kind: 'delete', path, recursive: true }, command, shell);
    const inner = { ...frame, via: [...frame.via, command.name] };
    for (const argv of commands) runForEach(argv, '{}', matches, shell, inner);
  },
  xargs: (command, shell, frame) => {
    const options = new Options(
      command.args,
      '-I -n -P -d -a -L -s -E --max-args --max-procs --delimiter --arg-file',
      1,
    );
    const argv = options.operands.length > 0 ? options.operands : ['echo'];
    const placeholder = options.value('-I --replace') ?? (options.has('-i --replace') ? '{}' : undefined);
    const file = options.value('-a --arg-file');
    const input = file === undefined ? frame.stdin : readFile(file, shell, frame);
    const items = input?.split(placeholder ? '\n' : /\s+/).filter(Boolean) ?? [];
    runForEach(argv, placeholder, items, shell, enter(command, shell, { ...frame, stdin: undefined }));
  },
  concurrently: (command, shell, frame) => {
    const inner = enter(command, shell, frame);
    for (const script of new Options(command.args, '-n --names -c -p -s').operands)
      shell.trace.read.script(script, { ...shell }, inner);
  },
  parallel: (command, shell, frame) => {
    const { operands } = new Options(command.args, '-j --jobs -n -N -a', 1);
    const split = operands.includes(':::') ? operands.indexOf(':::') : operands.length;
    const items =
      split < operands.length ? operands.slice(split + 1) : (frame.stdin?.split('\n').filter(Boolean) ?? []);
    const line = operands.slice(0, split).join(' ');
    const script = line.includes('{}') ? line : `${line} {}`;
    runForEach(['sh', '-c', script], '{}', items, shell, enter(command, shell, { ...frame, stdin: undefined }));
  },
});

const MOST_ROUNDS = 200;

/** Without a placeholder, the items are added as arguments. */
function runForEach(
  argv: string[],
  placeholder: string | undefined,
  known: string[],
  shell: Shell,
  frame: Frame,
): void {
  if (argv.length === 0) return;
  const rest = known.length === 0 || (placeholder && known.length > MOST_ROUNDS) ? [unknown('(its input)')] : [];
  const items = [...(placeholder ? known.slice(0, MOST_ROUNDS) : known), ...rest];
  for (const item of placeholder ? items : ['']) {
    const line = placeholder ? argv.map((arg) => fill(arg, placeholder, item, shell)) : [...argv, ...items];
    shell.trace.spend('commands', 1);
    shell.trace.spend('words', line.length);
    readCommand(line, { ...shell }, frame);
  }
}

function fill(arg: string, placeholder: string, item: string, shell: Shell): string {
  const pieces = arg.split(placeholder);
  shell.trace.spend('expansion', arg.length + pieces.length * item.length);
  return pieces.join(item);
}
