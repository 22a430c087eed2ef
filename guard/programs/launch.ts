// For commands that only start something else: an interpreter with its file, or a package manager with its script.

import type { Launched } from '../reader/reading';
import { baseName } from '../shell/paths';
import type { RawCommand } from '../shell/state';
import { startsUnknown } from '../shell/unknown';

const QUIET = /^(?:--|-s|--silent|-q|--quiet)$/;

/** Splits the arguments, as they were written, before the subcommand or operand with this index. */
export function splitAt({ args, options }: RawCommand, index: number): [before: string[], rest: string[]] {
  const position = options.positions[index] ?? args.length;
  return [args.slice(0, position), args.slice(position)];
}

export function launched(
  kind: Launched['kind'],
  [target, ...args]: string[],
  options: string[],
): Launched<string> | undefined {
  if (!target || startsUnknown(baseName(target))) return undefined;
  return {
    kind,
    name: baseName(target),
    args: [...args.filter((arg) => arg !== '--'), ...options.filter((option) => !QUIET.test(option))],
  };
}

export function launchedFile(line: string[], options: string[] = []): Launched<string> | undefined {
  return launched('file', line, options);
}

/** The file that is a command's first operand. With an option in `unless` it runs other code, or only checks the file. */
export function firstOperand(command: RawCommand, unless = ''): Launched<string> | undefined {
  const { subcommands } = command.options;
  const [before, rest] = splitAt(command, subcommands.length);
  const options = before.filter((arg) => !subcommands.includes(arg));
  return command.options.has(unless) ? undefined : launchedFile(rest, options);
}
