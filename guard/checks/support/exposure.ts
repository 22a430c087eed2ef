import type { Command } from '../../reader';
import { isEnvFile } from '../../secrets/files';
import { baseName } from '../../shell/paths';
import { wordsOf } from '../../tables';

const PASSES_ON = 'echo printf tee tr xargs column';
const BODY = '-d --data --data-binary --data-raw --post-data';
const SENDS = 'curl wget nc ncat socat http mail sendmail pbcopy xclip';

/** Whether what a command prints comes back to the agent or leaves the machine. `stopsAt` names further dead ends. */
export function isExposed(start: Command, stopsAt?: (sink: Command) => boolean): boolean {
  const reached = new Set([start]);
  for (const command of reached) {
    if (command.printed) return true;
    for (const sink of command.sinks) {
      if (stopsAt?.(sink)) continue;
      if (wordsOf(SENDS).has(sink.name) && sendsInput(sink)) return true;
      if (wordsOf(PASSES_ON).has(sink.name) || sink.filter?.prints) reached.add(sink);
    }
  }
  return false;
}

/** A token in a header is the token being used; a secret in a body is being handed over. */
function sendsInput({ name, stdin, args, options }: Command): boolean {
  if (name !== 'curl' && name !== 'wget') return stdin !== undefined;
  if (stdin !== undefined) return args.some((arg) => arg.matches(/@-$|^-$/));
  return options.values(BODY).some((body) => body.startsUnknown);
}

export function loadsEnvFile(command: Command): boolean {
  if (command.name !== 'source' && command.name !== '.' && command.name !== 'export') return false;
  const readers = new Set([command]);
  for (const { sources } of readers) for (const source of sources) readers.add(source);
  return [...readers].some(({ args }) => args.some((arg) => !arg.matches(/=/) && isEnvFile(baseName(arg.fill()))));
}
