import { Options, wordsOf } from './options';
import { isWithin, resolvePath } from './paths';
import type { Command, Remote } from './reading';
import type { Frame, Shell } from './state';
import { shown } from './unknown';
import { Bindings } from './variables';
import { PACKAGE_BINARIES, WRAPPERS, type Wrapper } from './wrappers';

interface Entry {
  subcommands: string[][];
  wrapper: Wrapper;
  /** Every option that takes a value. */
  valued: string;
}

const ENTRIES = new Map<string, Entry[]>();
for (const [key, wrapper] of Object.entries(WRAPPERS)) {
  const [programs = [], ...subcommands] = key.split(' ').map((word) => word.split('|'));
  const entry = { subcommands, wrapper, valued: `${wrapper.valued ?? ''} ${wrapper.script ?? ''}` };
  for (const program of programs) ENTRIES.set(program, [...(ENTRIES.get(program) ?? []), entry]);
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** Reads the command inside a wrapper. Returns false if this is no wrapper, or it runs nothing. */
export function unwrap(command: Command, shell: Shell, frame: Frame): boolean {
  const entries = ENTRIES.get(command.name);
  if (!entries) return false;
  for (const { subcommands, wrapper, valued } of entries) {
    const leading = subcommands.length + (wrapper.operands ?? 0);
    const options = new Options(command.args, valued, wrapper.afterDashes ? undefined : leading + 1);
    if (!subcommands.every((names, index) => names.includes(options.operands[index] ?? ''))) continue;
    if (options.has(wrapper.inert) || options.has('--help')) return false;
    const start = wrapper.afterDashes ? (options.dashesAt ?? options.operands.length) : leading;
    const place = options.operands[subcommands.length] ?? command.name;
    return readInside({ command, wrapper, options, place, argv: options.operands.slice(start) }, shell, frame);
  }
  return readPackageBinary(command, shell, frame);
}

interface Wrapped {
  command: Command;
  wrapper: Wrapper;
  options: Options;
  /** The host or container, for a remote wrapper. */
  place: string;
  argv: string[];
}

function readInside({ command, wrapper, options, place, argv }: Wrapped, outer: Shell, outerFrame: Frame): boolean {
  let shell = wrapper.sameShell ? outer : { ...outer };
  if (wrapper.remote) shell = remoteShell(outer, { kind: wrapper.remote, name: shown(place) }, options);
  const folder = options.value(wrapper.folder);
  if (folder) shell.cwd = resolvePath(shell.cwd, folder);

  let start = argv[0] === '-' ? 1 : 0;
  for (; !wrapper.joins && start < argv.length; start++) {
    const [, name, value = ''] = ASSIGNMENT.exec(argv[start] ?? '') ?? [];
    if (!name) break;
    shell.variables = shell.variables.with(name, [value], true);
  }
  const inner = argv.slice(start);
  if (wrapper.package && inner[0]) inner[0] = inner[0].replace(/(?<=.)(?:@|==)[^/]*$/, '');
  if (command.name === 'uv' && options.has('-m --module')) inner.unshift('python', '-m');
  const entrypoint = options.value('--entrypoint');
  if (entrypoint) inner.unshift(entrypoint);

  let script = options.value(wrapper.script);
  if (wrapper.joins && inner.length > 0) script ??= inner.join(' ');

  const readsStdin = script === undefined && inner.length === 0 && wrapper.stdin;
  if (readsStdin) script = outerFrame.stdin;
  if (script === undefined && inner.length === 0) return false;

  const frame = enter(command, outer, readsStdin ? { ...outerFrame, stdin: undefined } : outerFrame);
  if (script === undefined) outer.trace.read.command(inner, shell, frame);
  else outer.trace.read.script(script, shell, frame);
  return true;
}

function readPackageBinary(command: Command, shell: Shell, frame: Frame): boolean {
  if (!/^(?:pnpm|yarn|bun)$/.test(command.name)) return false;
  const { operands } = new Options(command.args, '-F --filter -C --dir --cwd', 1);
  const argv = operands.slice(operands[0] === 'workspace' ? 2 : Number(operands[0] === 'run'));
  if (!wordsOf(PACKAGE_BINARIES).has(argv[0] ?? '')) return false;
  shell.trace.read.command(argv, { ...shell }, enter(command, shell, frame));
  return true;
}

/** Records a wrapper, and gives the frame for what it runs. */
export function enter(wrapper: Command, shell: Shell, frame: Frame): Frame {
  shell.trace.reading.wrappers.push(wrapper);
  return { ...frame, via: [...frame.via, wrapper.name] };
}

/** Its home is written `~`, and a container's working folder `.`: neither can be known from here. */
function remoteShell(outer: Shell, remote: Remote, options: Options): Shell {
  let variables = Bindings.NONE;
  for (const setting of remote.kind === 'host' ? [] : options.values('-e --env')) {
    const [, name, value = ''] = ASSIGNMENT.exec(setting) ?? [];
    if (name) variables = variables.with(name, [value], true);
  }
  const mounts = remote.kind === 'throwaway' ? options.values('-v --volume').map((mount) => mount.split(':')) : [];
  const hostPath = (file: string): string | undefined => {
    const [source, target = ''] = mounts.find(([, to, mode]) => to && mode !== 'ro' && isWithin(file, to)) ?? [];
    if (source === undefined || outer.remote) return undefined;
    const root = /^[\w-]+$/.test(source) ? `/var/lib/docker/volumes/${source}` : source;
    return resolvePath(outer.cwd, root + file.slice(target.length));
  };
  return {
    ...outer,
    remote: { ...remote, hostPath },
    cwd: remote.kind === 'host' ? '~' : '.',
    home: '~',
    fallbackCwd: undefined,
    beforeCd: undefined,
    visited: [],
    pushed: [],
    variables,
    functions: new Map(),
    parameters: undefined,
    stopsOnError: false,
  };
}
