// The obvious calls in a Python or JavaScript file that is run directly. What it imports is not read.

import { SCRIPT_LIMITS } from '../limits';
import { opensDatabase, parse, WORTH_READING } from '../programs/inline';
import { equivalentOf } from '../programs/inline/calls';
import { splitAt } from '../programs/launch';
import { resolvePath } from '../shell/paths';
import type { Frame, RawCommand, Shell } from '../shell/state';
import { startsUnknown } from '../shell/unknown';
import { FileEvaluator } from './file-evaluator';
import { childShell, locator, once, openScript } from './files';

export function readCodeFile(command: RawCommand, outer: Shell, frame: Frame): void {
  const { declaration, options, launches } = command;
  const { interprets } = declaration;
  if (!interprets || launches?.kind !== 'file' || options.has(interprets.module)) return;
  const [, operands] = splitAt(command, 0);
  const [file = '', ...args] = operands.slice(operands[0] === 'run' && command.name === 'bun' ? 1 : 0);
  const path = resolvePath(outer.cwd, file);
  // What the call has itself written is read as inline code.
  const script = !outer.trace.reading.written.has(path) && openScript(path, outer);
  const { language } = interprets;
  // A file in another language is opened only so that an approval ends when it changes.
  if (!script || (language !== 'python' && language !== 'javascript')) return;
  const { text } = script;
  const previews = ['--help', '--dry-run'].some(
    (option) => args.includes(option) && /argparse|click|typer|dry.?run|--help/i.test(text),
  );
  if (previews || text.length > SCRIPT_LIMITS.codeLength || !WORTH_READING.test(text)) return;

  const argv = language === 'python' ? [file, ...args] : [command.name, path, ...args];
  // Its control flow is followed only roughly.
  const shell = { ...childShell(outer, outer.cwd, argv), unsure: true };
  const { trace } = shell;
  const locate = locator(script);
  const usesDatabase = opensDatabase(text);
  const evaluator = new FileEvaluator(script, shell, (call) => {
    const equivalent = equivalentOf(call, text, usesDatabase);
    if (!equivalent?.length || startsUnknown(equivalent[0] ?? '')) return;
    const inner = { ...frame, stdin: undefined, place: locate(call.position ?? 0) };
    trace.spend('commands', 1);
    if (typeof equivalent === 'string') trace.read.script(equivalent, childShell(shell), inner);
    // That a program opens a file does not mean that it prints it.
    else trace.read.command(equivalent, shell, { ...inner, capture: { text: '' } });
  });
  once([path, ...args], shell, () => evaluator.evaluate(parse(text, language)));
}
