import type { Command } from '../../shell';
import { Options } from '../../shell/options';
import { resolvePath } from '../../shell/paths';
import { hasUnknown } from '../../shell/unknown';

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

const VALUED: Record<string, string> = {
  checkout: '-b -B --orphan --conflict --pathspec-from-file',
  switch: '-c -C --create --orphan',
  restore: '-s --source --pathspec-from-file',
  clean: '-e --exclude',
  push: '-o --push-option --repo --receive-pack',
  commit: '-m --message -F --file -C -c --author --date --fixup -t',
  stash: '-m --message',
  merge: '-m -s -X',
  tag: '-m -F',
  init: '-b --initial-branch',
  clone: '-b --branch --depth -o -c',
};

const read = new WeakMap<Command, GitCommand>();

export function asGit(command: Command): GitCommand | undefined {
  if (command.name !== 'git') return undefined;
  let git = read.get(command);
  if (!git) {
    const global = new Options(command.args, '-C -c --git-dir --work-tree --namespace', 1);
    const [verb = '', ...args] = global.operands;
    const folder = global.values('-C').reduce(resolvePath, command.cwd);
    const elsewhere =
      command.remote ||
      hasUnknown(folder) ||
      global.has('--git-dir --work-tree') ||
      command.variables.get('GIT_DIR') ||
      command.variables.get('GIT_WORK_TREE');
    const options = new Options(args, Object.hasOwn(VALUED, verb) ? VALUED[verb] : '');
    git = { command, verb, args, options, folder: elsewhere ? undefined : folder, settings: global.values('-c') };
    read.set(command, git);
  }
  return git;
}

export function gitCommands(commands: Command[]): GitCommand[] {
  const found: GitCommand[] = [];
  for (const command of commands) {
    const git = asGit(command);
    if (git) found.push(git);
  }
  return found;
}
