// The shell's own commands, and the small programs that scripts use to work out a value.

import { posix } from 'node:path';
import { settled, testOutcome } from '../shell/conditions';
import { lookUp } from '../shell/expansion';
import { baseName, resolvePath } from '../shell/paths';
import { type Frame, fileKey, type RawCommand, type Shell } from '../shell/state';
import { hasUnknown, shown, startsUnknown, unknown } from '../shell/unknown';
import { readOnce, scriptIn } from './code';
import { GETOPTS } from './getopts';
import { errexitAfter } from './interpreters';
import { launchedFile } from './launch';
import type { Programs } from './program';
import { ifKnown } from './touches';

const REMEMBERED_FOLDERS = 20;

const silent = (): string => '';
const silentUnlessListing = ({ args }: RawCommand): string | undefined =>
  args.length === 0 || args[0] === '-p' ? undefined : '';

export const BUILTINS: Programs = {
  ':|true|false': { output: silent, tests: ({ name }) => settled(name !== 'false') },
  sleep: { output: silent },
  getopts: GETOPTS,
  test: { output: silent, tests: ({ args }, shell) => testOutcome(args, shell) },
  '[': { output: silent, tests: ({ args }, shell) => testOutcome(args.slice(0, -1), shell) },
  cd: { output: silent, changesShell: changeFolder },
  pushd: {
    output: silent,
    changesShell(command, shell) {
      shell.pushed = [...shell.pushed.slice(-REMEMBERED_FOLDERS), shell.cwd];
      changeFolder(command, shell);
    },
  },
  popd: {
    output: silent,
    changesShell(_command, shell) {
      moveTo(shell.pushed.at(-1) ?? shell.cwd, shell);
      shell.pushed = shell.pushed.slice(0, -1);
    },
  },
  'exit|return|continue|break': {
    changesShell({ name, place }, shell) {
      shell.exited = true;
      if (place) shell.leaving = name;
    },
  },
  set: {
    options: '-o=',
    output: silentUnlessListing,
    changesShell({ args, options }, shell) {
      shell.stopsOnError = errexitAfter(args, shell.stopsOnError);
      if (options.dashesAt !== undefined) shell.parameters = [shell.parameters?.[0] ?? 'bash', ...options.operands];
    },
  },
  shift: {
    changesShell({ args }, shell) {
      const [given = '1'] = args;
      const count = /OPTIND *- *1/.test(shown(given)) ? Number(shell.variables.get('OPTIND')) - 1 : Number(given);
      shell.parameters = Number.isNaN(count) ? undefined : shell.parameters?.toSpliced(1, count);
    },
  },
  export: {
    output: silentUnlessListing,
    changesShell({ args }, shell) {
      for (const name of args) {
        const values = shell.variables.all(name);
        if (values) shell.variables = shell.variables.with(name, values, true);
      }
    },
  },
  'local|declare|typeset': {
    changesShell({ options }, _shell, { locals }) {
      if (!options.has('-g')) for (const operand of options.operands) locals?.add(operand.split('=', 1)[0] ?? '');
    },
  },
  unset: {
    changesShell({ options }, shell) {
      for (const name of options.operands) shell.variables = shell.variables.with(name, ['']);
    },
  },
  read: { options: '-d= -n= -N= -p= -t= -u=', changesShell: readInput },
  'mapfile|readarray': { options: '-d= -n= -u=', changesShell: readInput },
  trap: { changesShell: setTrap },
  'source|.': { runs: readSourced, launches: ({ args }) => launchedFile(args), changesShell: activateEnvironment },
  deactivate: {
    changesShell(_command, shell) {
      shell.variables = shell.variables.with('VIRTUAL_ENV', [''], true);
    },
  },
  'command|builtin': { wraps: { inert: '-v -V', sameShell: true } },
  exec: { options: '-a=', wraps: {} },
  eval: { wraps: { joins: true, sameShell: true } },

  echo: { output: ({ args }) => echo(args) },
  printf: { output: ({ args }) => printf(args[0] === '--' ? args.slice(1) : args) },
  pwd: { output: ({ cwd }) => cwd },
  whoami: {
    output: (_command, shell) => (shell.remote ? undefined : (lookUp('USER', shell)?.[0] ?? baseName(shell.home))),
  },
  dirname: { output: ({ args }) => ifKnown(args.at(-1), posix.dirname) },
  basename: { output: ({ args: [file, suffix] }) => ifKnown(file, (known) => posix.basename(known, suffix)) },
  realpath: { output: absolutePath },
  readlink: { output: (command) => (command.args.length < 2 ? undefined : absolutePath(command)) },
  'pkill|killall': { options: '-u|--euid|--user= -P|--parent= --signal=' },
  crontab: { options: '-u=', does: { 'destroy-scheduled-jobs': ['-r'] } },
};

function changeFolder({ options }: RawCommand, shell: Shell): void {
  const [operand = shell.variables.get('HOME') ?? shell.home] = options.operands;
  const target = operand === '-' ? (shell.visited.at(-1) ?? unknown('$OLDPWD')) : operand;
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

function readInput({ name, options, stdin }: RawCommand, shell: Shell): void {
  const lines = stdin?.split('\n').filter(Boolean) ?? [];
  for (const variable of options.operands) {
    const [line = unknown(`$${variable}`)] = lines;
    // How a line is split between several names is not followed, but where it came from is.
    const value = options.operands.length === 1 || hasUnknown(line) ? line : unknown(`$${variable}`);
    shell.variables = shell.variables.with(variable, name === 'read' || lines.length === 0 ? [value] : lines);
  }
}

function setTrap({ options }: RawCommand, shell: Shell, frame: Frame): void {
  const [handler, signal] = options.operands;
  if (!handler || !signal || handler === '-') return;
  const { trace } = shell;
  const read = (): void =>
    trace.read.script(
      handler,
      { ...shell, leaving: undefined, unsure: true },
      { ...frame, via: [...frame.via, 'trap'] },
    );
  trace.deferred.push(frame.place ? () => trace.inScript(read) : read);
}

function readSourced(command: RawCommand, shell: Shell, frame: Frame): boolean {
  const [file] = command.args;
  const script = scriptIn(file, command, shell);
  const holdsSettings = /env[\w.-]*$/.test(file ?? '');
  if (script !== undefined && !holdsSettings) readOnce(script, shell, { ...frame, stdin: undefined });
  return false;
}

function activateEnvironment({ args: [file] }: RawCommand, shell: Shell): void {
  if (!file || !/(?:^|\/)activate(?:\.\w+)?$/.test(file)) return;
  const environment = posix.dirname(posix.dirname(resolvePath(shell.cwd, file)));
  shell.variables = shell.variables.with('VIRTUAL_ENV', [environment], true);
}

function absolutePath({ args, cwd }: RawCommand): string | undefined {
  return ifKnown(args.at(-1), (file) => resolvePath(cwd, file));
}

function echo(args: string[]): string {
  const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const text = start < 0 ? '' : args.slice(start).join(' ');
  return `${start > 0 && args[0]?.includes('e') ? withEscapes(text) : text}\n`;
}

function withEscapes(text: string): string {
  return text.replace(/\\[n0]/g, '\n').replaceAll('\\t', '\t');
}

function printf([format = '', ...values]: string[]): string | undefined {
  if (format.length * values.length > 1_000_000) return undefined;
  let output = '';
  let used = 0;
  let usedBefore: number;
  do {
    usedBefore = used;
    output += withEscapes(format).replace(/%(?:%|[-\d.]{0,9}[a-z])/g, (field) =>
      field === '%%' ? '%' : (values[used++] ?? ''),
    );
  } while (used > usedBefore && used < values.length);
  return output;
}
