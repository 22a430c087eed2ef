import type { Arguments } from '../../programs/arguments';
import { MOST_GIT_MOVES } from '../../programs/git';
import type { Command, Value } from '../../reader';
import { wordsOf } from '../../tables';

export interface GitCommand {
  command: Command;
  verb: string;
  /** Its first operand, which for some verbs says what to do, as in `git stash drop`. */
  action: string;
  options: Arguments<Value>;
  /** Where it works, or undefined if the guard cannot look there. */
  folder: string | undefined;
  /** Settings given with `-c`. */
  settings: string[];
}

/** With `verbs`, such as `'add commit'`, only a git command that is one of those. */
export function asGit(command: Command, verbs?: string): GitCommand | undefined {
  if (command.name !== 'git') return undefined;
  const { options } = command;
  const [verb = ''] = options.subcommands;
  if (verbs && !wordsOf(verbs).has(verb)) return undefined;
  const settings = options.leading?.values('-c').map(String) ?? [];
  return { command, verb, action: options.operands[0]?.text ?? '', options, folder: visibleFolder(command), settings };
}

function visibleFolder({ options: { leading }, variables, remote, cwd }: Command): string | undefined {
  const moves = leading?.values('-C') ?? [];
  const redirected =
    leading?.has('--git-dir --work-tree') || ['GIT_DIR', 'GIT_WORK_TREE'].some((name) => variables.get(name)?.text);
  if (remote || redirected || moves.length > MOST_GIT_MOVES) return undefined;
  return moves.reduce((folder, move) => folder.resolve(move), cwd).known;
}

export function gitCommands(commands: Command[], verbs?: string): GitCommand[] {
  const found: GitCommand[] = [];
  for (const command of commands) {
    const git = asGit(command, verbs);
    if (git) found.push(git);
  }
  return found;
}
