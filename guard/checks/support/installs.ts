import { posix } from 'node:path';
import type { Operation } from '../../programs/operations';
import type { Command, Effect } from '../../reader';
import { isWithin } from '../../shell/paths';
import type { World } from '../../world';
import { isLocal } from './places';

/** Whom a change of tools affects. */
export type Reach = 'account' | 'system';

const INSTALLS = [
  'change-system-packages',
  'change-account-tools',
  'change-python-packages',
  'change-conda-packages',
  'change-node-packages',
  'install-build',
] as const;

/** Whom a command that installs, upgrades or removes a tool would affect; undefined if only this project. */
export function reachOf(command: Command, world: World): Reach | undefined {
  // A container is not this machine, and is usually made again from its image.
  if (command.remote && command.remote.kind !== 'host') return undefined;
  const operation = INSTALLS.find((each) => command.does(each));
  if (!operation) return undefined;
  if (operation === 'change-system-packages') return 'system';
  const asRoot = command.via.some((wrapper) => /^(?:sudo|doas|su|pkexec)$/.test(wrapper));
  if (operation === 'install-build') return buildReach(command, asRoot, world);
  if (staysInProject(operation, command, asRoot, world)) return undefined;
  return asRoot ? 'system' : 'account';
}

function staysInProject(operation: Operation, command: Command, asRoot: boolean, world: World): boolean {
  const { options } = command.script ?? command;
  const destination = options.value('--target --prefix --root --install-dir') ?? command.variables.get('GOBIN');
  if (destination?.text && isLocal(command.cwd.resolve(destination).fill(), world)) return true;
  switch (operation) {
    case 'change-node-packages':
      return (
        options.value('--location')?.text !== 'global' && command.variables.get('npm_config_global')?.text !== 'true'
      );
    case 'change-conda-packages':
      return (options.value('--name')?.text ?? setting('CONDA_DEFAULT_ENV', command, world) ?? 'base') !== 'base';
    case 'change-python-packages':
      return !options.has('--user --system') && usesEnvironment(command, asRoot, world);
    default: {
      // `npm link some-package` only uses a link that is already there.
      const [verb, linked] = options.operands;
      return command.name === 'npm' && !!linked && !!verb?.matches(/^l(?:ink|n)$/) && !options.has('--global');
    }
  }
}

function setting(name: string, { variables, remote }: Command, world: World): string | undefined {
  return variables.get(name)?.text ?? (remote ? undefined : world.env[name]);
}

const ENVIRONMENT_FOLDER = /(?:^|\/)[^/]*(?:venv|virtualenv)[^/]*\/|\/\.?envs?\//;

/** Whether pip would work on a virtual environment. */
function usesEnvironment(command: Command, asRoot: boolean, world: World): boolean {
  const program = command.options.value('--python') ?? command.program;
  const isEnvironment = (bin: string): boolean =>
    isLocal(bin, world) ||
    ENVIRONMENT_FOLDER.test(`${bin}/`) ||
    world.kindOf(`${posix.dirname(bin)}/pyvenv.cfg`) === 'file';
  if (program.matches(/\//)) {
    const path = command.cwd.resolve(program);
    return path.startsUnknown || isEnvironment(posix.dirname(path.fill()));
  }
  // sudo resets PATH.
  if (asRoot) return false;
  if (command.via.some((wrapper) => /^(?:uv|poetry|pipenv|pdm|hatch|rye|pixi|conda|mamba|micromamba)$/.test(wrapper)))
    return true;
  const [firstOnPath] = command.variables.get('PATH')?.split(':') ?? [];
  if (firstOnPath?.text && !firstOnPath.startsUnknown) {
    const bin = command.cwd.resolve(firstOnPath);
    if (bin.startsUnknown || isEnvironment(bin.fill())) return true;
  }
  return (
    !!setting('VIRTUAL_ENV', command, world) || (setting('CONDA_DEFAULT_ENV', command, world) ?? 'base') !== 'base'
  );
}

/** `make install` is as often a project's own set-up step, so it counts only as root or with a prefix elsewhere. */
function buildReach({ args, options, cwd }: Command, asRoot: boolean, world: World): Reach | undefined {
  if (asRoot) return 'system';
  const [assigned] = args.flatMap((arg) => arg.capture(/^(?:PREFIX|prefix|--prefix)=(.+)/));
  const prefix = assigned ?? options.value('--prefix');
  const path = prefix && cwd.resolve(prefix).fill();
  if (!path || isLocal(path, world) || args.some((arg) => arg.matches(/^DESTDIR=/))) return undefined;
  return isWithin(path, world.home) ? 'account' : 'system';
}

const SYSTEM_TOOLS =
  /^\/(?:usr\/(?:local\/)?)?s?bin(?:\/|$)|^\/(?:usr\/local|opt)\/\*$|^\/usr\/local\/(?:go|lib)\b|^\/etc\/(?:apt|yum\.repos\.d)\//;
const ACCOUNT_TOOLS = /^\/(?:\.local\/|\.cargo\/|go\/)?bin(?:\/|$)|^\/\.local\/\*$/;

/** Whom it affects when a file is put on a PATH by hand, or taken off it. */
export function reachOfEffect(effect: Effect, world: World): Reach | undefined {
  const { kind, remote } = effect;
  const path = effect.path.fill();
  if ((kind !== 'write' && kind !== 'delete') || remote || isWithin(path, world.workspace)) return undefined;
  if (isWithin(path, world.home)) return ACCOUNT_TOOLS.test(path.slice(world.home.length)) ? 'account' : undefined;
  return SYSTEM_TOOLS.test(path) ? 'system' : undefined;
}
