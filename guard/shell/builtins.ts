import { posix } from 'node:path';
import { byName, Options } from './options';
import { resolvePath } from './paths';
import type { Command } from './reading';
import { type Frame, fileKey, type Shell } from './state';
import { hasUnknown, startsUnknown, unknown } from './unknown';

type Builtin = (command: Command, shell: Shell, frame: Frame) => void;

const REMEMBERED_FOLDERS = 20;

/** Commands that change the shell itself. */
export const BUILTINS = byName<Builtin>({
  'cd pushd': ({ name, args }, shell) => {
    if (name === 'pushd') shell.pushed = [...shell.pushed.slice(-REMEMBERED_FOLDERS), shell.cwd];
    const [target = shell.variables.get('HOME') ?? shell.home] = new Options(args).operands;
    changeFolder(target === '-' ? (shell.visited.at(-1) ?? unknown('$OLDPWD')) : target, shell);
  },
  popd: (_command, shell) => {
    moveTo(shell.pushed.at(-1) ?? shell.cwd, shell);
    shell.pushed = shell.pushed.slice(0, -1);
  },
  'exit return continue break': (_command, shell) => {
    shell.exited = true;
  },
  set: ({ args }, shell) => {
    const options = new Options(args, '-o');
    shell.stopsOnError = errexitAfter(args, shell.stopsOnError);
    if (options.dashesAt !== undefined) shell.parameters = ['bash', ...options.operands];
  },
  shift: ({ args }, shell) => {
    shell.parameters = shell.parameters?.toSpliced(1, Number(args[0] ?? 1));
  },
  export: ({ args }, shell) => {
    for (const name of args) {
      const values = shell.variables.all(name);
      if (values) shell.variables = shell.variables.with(name, values, true);
    }
  },
  'local declare typeset': ({ args }, _shell, { locals }) => {
    const options = new Options(args);
    if (!options.has('-g')) for (const operand of options.operands) locals?.add(operand.split('=', 1)[0] ?? '');
  },
  unset: ({ args }, shell) => {
    for (const name of new Options(args).operands) shell.variables = shell.variables.with(name, ['']);
  },
  'read mapfile readarray': ({ name, args, stdin }, shell) => {
    const options = new Options(args, name === 'read' ? '-d -n -N -p -t -u' : '-d -n -u');
    const lines = stdin?.split('\n').filter(Boolean) ?? [];
    for (const variable of options.operands) {
      const [line = unknown(`$${variable}`)] = lines;
      // How a line is split between several names is not followed, but where it came from is.
      const value = options.operands.length === 1 || hasUnknown(line) ? line : unknown(`$${variable}`);
      shell.variables = shell.variables.with(variable, name === 'read' || lines.length === 0 ? [value] : lines);
    }
  },
  trap: ({ args }, shell, frame) => {
    const [handler, signal] = new Options(args).operands;
    if (handler && signal && handler !== '-') {
      shell.trace.deferred.push(() =>
        shell.trace.read.script(handler, shell, { ...frame, via: [...frame.via, 'trap'] }),
      );
    }
  },
  'source .': ({ args: [file] }, shell) => {
    if (!file || !/(?:^|\/)activate(?:\.\w+)?$/.test(file)) return;
    const environment = posix.dirname(posix.dirname(resolvePath(shell.cwd, file)));
    shell.variables = shell.variables.with('VIRTUAL_ENV', [environment], true);
  },
  'conda mamba micromamba': ({ args: [verb, name = 'base'] }, shell) => {
    if (verb === 'activate') shell.variables = shell.variables.with('CONDA_DEFAULT_ENV', [name], true);
  },
  deactivate: (_command, shell) => {
    shell.variables = shell.variables.with('VIRTUAL_ENV', [''], true);
  },
});

/** Whether a shell stops on errors after these options, as `set` and `bash` take them: `-e`, `+eu`, `-o errexit`. */
export function errexitAfter(args: string[], before: boolean): boolean {
  let stops = before;
  for (let index = 0; /^[-+]-?\w/.test(args[index] ?? ''); index++) {
    const [, sign, letters = ''] = /^([-+])(\w*)/.exec(args[index] ?? '') ?? [];
    const named = /o/i.test(letters) ? args[++index] : undefined;
    if (letters.includes('e') || named === 'errexit') stops = sign === '-';
  }
  return stops;
}

function changeFolder(target: string, shell: Shell): void {
  const { reading, world } = shell.trace;
  const folder = resolvePath(shell.cwd, target);
  shell.trace.spend('expansion', folder.length);
  const exists =
    reading.folders.has(fileKey(folder, shell.remote)) ||
    shell.visited.includes(folder) ||
    /^(?:\.\.\/?)+$/.test(target) ||
    (!shell.remote && [world.workspace, world.home, '/tmp', '/'].includes(folder)) ||
    (!shell.remote && !hasUnknown(folder) && world.kindOf(folder) === 'folder');
  if (!exists) shell.beforeCd ??= shell.cwd;
  else if (target[0] === '/' && !startsUnknown(target)) shell.fallbackCwd = undefined;
  moveTo(folder, shell);
}

function moveTo(folder: string, shell: Shell): void {
  shell.visited = [...shell.visited.slice(-REMEMBERED_FOLDERS), shell.cwd];
  shell.cwd = folder;
}
