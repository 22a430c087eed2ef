import { readScriptsOnDisk } from '../scripts';
import { recordEffect } from '../shell/effects';
import type { Frame, RawCommand, Shell } from '../shell/state';
import { programName, syntaxOf } from '.';
import { readEvaluatedCode, readInterpretedCode, scriptIn } from './code';
import { ParsedCommand } from './command';
import { filterEffects } from './filters';
import { SHELL } from './interpreters';
import { enter, unwrap } from './unwrap';

/** Reads one command whose arguments are expanded: reads what it runs, and records it unless that is all it does. */
export function readCommand(argv: string[], shell: Shell, frame: Frame): void {
  shell.trace.descend();
  const command = new ParsedCommand(argv, shell, frame);
  const onlyRunsAnother =
    unwrap(command, shell, frame) ||
    command.declaration.runs?.(command, shell, frame) ||
    runWrittenScript(command, shell, frame);
  if (!onlyRunsAnother) {
    readEvaluatedCode(command, shell, frame);
    readInterpretedCode(command, shell, frame);
    readScriptsOnDisk(command, shell, frame);
    record(command, shell, frame);
    command.declaration.alsoRuns?.(command, shell, frame);
  }
  shell.trace.ascend();
}

/** What a command prints, as far as that can be known. */
export function outputOf(command: RawCommand, shell: Shell): string {
  const output = command.declaration.output?.(command, shell) ?? shell.trace.outputOf(command);
  shell.trace.spend('expansion', output.length);
  return output;
}

/** `./script`, where the call has itself written that file. */
function runWrittenScript(command: RawCommand, shell: Shell, frame: Frame): boolean {
  const { program, args } = command;
  const script = program.includes('/') ? scriptIn(program, command, shell) : undefined;
  if (script === undefined) return false;
  const shebang = /^#![ \t]*(?:\S*\/env +)?(\S+)/.exec(script.slice(0, 200))?.[1];
  const interpreter = programName(shebang ?? 'sh');
  const declaration = syntaxOf(interpreter)?.declaration;
  if (!declaration?.interprets && declaration?.runs !== SHELL.runs) return false;
  shell.trace.read.command([interpreter, program, ...args], shell, enter(command, shell, frame));
  return true;
}

const PREVIEW_OPTION = /^--(?:help|dry[-_]?run(?:=(?:true|client|server))?)$/;
const PRINTS_ARGUMENTS = /^(?:echo|printf)$/;

function isPreview({ name, args }: RawCommand): boolean {
  for (const arg of args) {
    if (arg === '--') break;
    if (arg[1] === '-' && PREVIEW_OPTION.test(arg)) return !PRINTS_ARGUMENTS.test(name);
  }
  return false;
}

function record(command: RawCommand, shell: Shell, frame: Frame): void {
  const { trace } = shell;
  if (isPreview(command)) trace.reading.previews.push(command);
  else {
    trace.reading.commands.push(command);
    trace.link(command, command.program);
    for (const arg of command.args) trace.link(command, arg);
    if (command.stdin && !PRINTS_ARGUMENTS.test(command.name)) trace.link(command, command.stdin);
    const touches = filterEffects(command) ?? command.declaration.effects?.(command, shell) ?? [];
    for (const touch of touches) recordEffect(touch, command, shell);
    command.declaration.changesShell?.(command, shell, frame);
  }
  if (frame.capture) frame.capture.text += outputOf(command, shell);
}
