// Finds the code that a command is given to run: inline, on its input, or in a file that the call itself wrote.

import { resolvePath } from '../shell/paths';
import { type Frame, fileKey, type RawCommand, type Shell } from '../shell/state';
import { startsUnknown, unknownParts } from '../shell/unknown';
import { readInlineScript } from './inline';

export function scriptIn(
  file: string | undefined,
  { stdin }: RawCommand,
  { cwd, remote, trace }: Shell,
): string | undefined {
  if (file === undefined || file === '-' || file === '/dev/stdin') return stdin;
  return trace.reading.written.size > 0
    ? trace.reading.written.get(fileKey(resolvePath(cwd, file), remote))
    : undefined;
}

/** A script that runs itself is read once. */
export function readOnce(script: string, shell: Shell, frame: Frame): void {
  const { active, read } = shell.trace;
  if (active.has(script)) return;
  active.add(script);
  read.script(script, shell, frame);
  active.delete(script);
}

export function readInterpretedCode(command: RawCommand, shell: Shell, frame: Frame): void {
  const { name, options } = command;
  const { interprets } = command.declaration;
  if (!interprets || options.has(interprets.module)) return;
  const inline = options.values(interprets.code);
  const source = inline.length > 0 ? inline.join('\n') : scriptIn(options.operands[0], command, shell);
  if (source === undefined) return;
  // Code that comes from elsewhere is recorded as an unknown program, as it is when a shell runs it.
  if (startsUnknown(source)) {
    shell.trace.read.command(unknownParts(source).slice(0, 1), shell, inside(command, frame));
    return;
  }
  const parameters = inline.length > 0 ? [name, ...options.operands] : options.operands;
  const script = { source, language: interprets.language, printsResult: options.has(interprets.printsResult) };
  readInlineScript(script, { ...shell, parameters }, inside(command, frame));
}

export function readEvaluatedCode(command: RawCommand, shell: Shell, frame: Frame): void {
  const { declaration, options } = command.script ?? command;
  const { evaluates } = declaration;
  const source = evaluates?.code(options, command.stdin);
  if (!evaluates || !source) return;
  readInlineScript({ source, language: evaluates.language, printsResult: false }, { ...shell }, inside(command, frame));
}

function inside({ name }: RawCommand, frame: Frame): Frame {
  return { ...frame, stdin: undefined, via: [...frame.via, name] };
}
