import type { Command } from '../../shell';
import { Options, wordsOf } from '../../shell/options';
import { resolvePath } from '../../shell/paths';
import { hasUnknown, unknown } from '../../shell/unknown';

export interface GitCommand {
  command: Command;
  verb: string;
  /** The arguments after the verb. */
  args: string[];
  options: Options;
  /** Where it works, or undefined if the guard cannot look there. */
  folder: string | undefined;
  /** Settings given with `-c`. */
  settings: string[];
}

const MOST_MOVES = 10;

const VALUED: Record<string, string> = {
  checkout: '-b -B --orphan --conflict --pathspec-from-file',
  switch: '-c -C --create --force-create --orphan',
  restore: '-s --source --pathspec-from-file',
  clean: '-e --exclude',
  push: '-o --push-option --repo --receive-pack',
  commit: '-m --message -F --file -C -c --author --date --fixup -t',
  stash: '-m --message',
  merge: '-m -s -X',
  rebase: '--onto -s --strategy -X --strategy-option -x --exec',
  tag: '-m -F',
  init: '-b --initial-branch',
  clone: '-b --branch --depth -o -c',
};

/** A git command with its arguments read. With `verbs`, such as `'add commit'`, only if it is one of those. */
export function asGit(command: Command, verbs?: string): GitCommand | undefined {
  if (command.name !== 'git') return undefined;
  const wanted = verbs && wordsOf(verbs);
  const [first = ''] = command.args;
  if (wanted && first[0] !== '-' && !wanted.has(first)) return undefined;

  const global = new Options(command.args, '-C -c --git-dir --work-tree --namespace', 1);
  const [verb = '', ...args] = global.operands;
  if (wanted && !wanted.has(verb)) return undefined;
  const moves = global.values('-C');
  const folder = moves.length > MOST_MOVES ? unknown('-C') : moves.reduce(resolvePath, command.cwd);
  const redirected =
    global.has('--git-dir --work-tree') || ['GIT_DIR', 'GIT_WORK_TREE'].some((name) => command.variables.get(name));
  const visible = !command.remote && !hasUnknown(folder) && !redirected;
  const options = new Options(args, Object.hasOwn(VALUED, verb) ? VALUED[verb] : '');
  return { command, verb, args, options, folder: visible ? folder : undefined, settings: global.values('-c') };
}

export function gitCommands(commands: Command[], verbs?: string): GitCommand[] {
  const found: GitCommand[] = [];
  for (const command of commands) {
    const git = asGit(command, verbs);
    if (git) found.push(git);
  }
  return found;
}
