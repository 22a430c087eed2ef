import type { Remote } from '../reader/reading';
import { isWithin, resolvePath } from '../shell/paths';
import type { Frame, RawCommand, Shell } from '../shell/state';
import { shown } from '../shell/unknown';
import { Bindings } from '../shell/variables';
import type { Arguments } from './arguments';

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** Reads the command inside a wrapper. Returns false if this is no wrapper, or it runs nothing. */
export function unwrap(command: RawCommand, outer: Shell, outerFrame: Frame): boolean {
  const { options } = command;
  const wrapper = command.declaration.wraps;
  if (!wrapper || options.has(wrapper.inert) || options.has('--help')) return false;
  const ownOperands = wrapper.afterDashes ? (options.dashesAt ?? options.operands.length) : (wrapper.operands ?? 0);
  const argv = options.operands.slice(ownOperands);
  const place = options.operands[0] ?? command.name;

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
  inner.unshift(...(wrapper.prefix?.(options) ?? []));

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

/** Records a wrapper, and gives the frame for what it runs. */
export function enter(wrapper: RawCommand, shell: Shell, frame: Frame): Frame {
  shell.trace.reading.wrappers.push(wrapper);
  return { ...frame, via: [...frame.via, wrapper.name] };
}

/** Its home is written `~`, and a container's working folder `.`: neither can be known from here. */
function remoteShell(outer: Shell, remote: Remote, options: Arguments<string>): Shell {
  let variables = Bindings.NONE;
  for (const setting of remote.kind === 'host' ? [] : options.values('--env')) {
    const [, name, value = ''] = ASSIGNMENT.exec(setting) ?? [];
    if (name) variables = variables.with(name, [value], true);
  }
  const mounts = remote.kind === 'throwaway' ? options.values('--volume').map((mount) => mount.split(':')) : [];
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
    conditions: [],
    stopsOnError: false,
  };
}
