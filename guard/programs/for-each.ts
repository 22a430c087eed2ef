import type { Frame, Shell } from '../shell/state';
import { unknown } from '../shell/unknown';

const MOST_ROUNDS = 200;

/** Reads a command once for each item. Without a placeholder, the items are added as arguments. */
export function runForEach(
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
    shell.trace.read.command(line, { ...shell }, frame);
  }
}

function fill(arg: string, placeholder: string, item: string, shell: Shell): string {
  const pieces = arg.split(placeholder);
  shell.trace.spend('expansion', arg.length + pieces.length * item.length);
  return pieces.join(item);
}
