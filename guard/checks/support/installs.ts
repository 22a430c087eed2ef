import { posix } from 'node:path';
import type { Command, Effect } from '../../shell';
import { Options } from '../../shell/options';
import { isWithin, resolvePath } from '../../shell/paths';
import { startsUnknown } from '../../shell/unknown';
import type { World } from '../../world';
import { isLocal } from './places';
import { recogniser } from './recogniser';

/** Whom a change of tools affects. */
export type Reach = 'account' | 'system';

const NODE_CHANGE = 'install|i|in|add|uninstall|un|remove|rm|r|update|up|upgrade|link|unlink';
const APT_SIMULATES = '!-s|--simulate|--just-print|--download-only|--print-uris';

const recognise = recogniser({
  system: [
    `apt|apt-get|aptitude|nala install|reinstall|remove|purge|(dist-|full-|safe-)?upgrade|auto(remove|purge)|build-dep ${APT_SIMULATES}`,
    'dpkg -i|--install|-r|--remove|-P|--purge|--configure|--unpack !--print-architecture',
    'add-apt-repository|apt-add-repository|gdebi|do-release-upgrade !--list',
    'apt-key add|adv|del',
    'dnf|yum|microdnf|tdnf (re|local|group)?install|remove|erase|update|upgrade|downgrade|autoremove !--assumeno',
    'dnf|yum group|module install|remove',
    'zypper in|install|rm|remove|up|update|dup|patch',
    'rpm -i|-U|-e|--install|--upgrade|--erase !-q|--query',
    'apk add|del|upgrade !-s|--simulate',
    'pacman|yay|paru -S|-R|-U|--sync|--remove !-i|-l|-p|-Ss|-Q',
    'snap|flatpak|port|pkg|choco|winget install|remove|uninstall|refresh|upgrade|update',
    'update-alternatives --install|--set|--remove',
    'playwright install-deps',
    'playwright install --with-deps',
  ],
  account: [
    `npm|pnpm|bun ${NODE_CHANGE} -g|--global`,
    'npm link|ln',
    'yarn global add|remove|upgrade',
    'pnpm self-update|setup',
    'pnpm env use|add|remove',
    'bun|deno upgrade',
    'deno install|uninstall -g|--global',
    'corepack enable|disable',
    'corepack install|prepare -g|--global|--activate',
    'pipx (re|un)?install(-all)?|upgrade(-all)?|(un)?inject',
    'uv tool|python install|uninstall|upgrade',
    'uv|poetry|rye|pdm self update|add|remove',
    'cargo install|binstall|uninstall|install-update !--list',
    'rustup install|uninstall|update|default \\S*',
    'rustup update',
    'rustup toolchain|component|target|self install|uninstall|add|remove|update',
    'go install \\w+\\..*|.*@.*',
    'Rscript|R ... install\\.packages.*',
    'gem install|i|uninstall|update',
    'composer global require|remove|update|install',
    'composer self-?update',
    'dotnet tool install|update|uninstall -g|--global',
    'dotnet workload install|update|uninstall',
    'brew install|reinstall|uninstall|remove|rm|upgrade|tap|link|unlink \\S+',
    'brew upgrade|autoremove',
    'brew bundle !--check',
    'nvm|fnm|volta|pyenv|rbenv|rvm|nodenv|goenv|tfenv|asdf|mise|sdk|ghcup|opam|luarocks|cabal|stack|pecl|juliaup install|uninstall|upgrade !-l|--list',
    'asdf plugin add|remove',
    'mise use -g|--global',
    'nix-env -i|-e|-u|--install|--uninstall',
    'nix profile install|add|remove|upgrade',
    'cpan|cpanm \\w.* !-l|-L',
    'gh extension|ext install|remove|upgrade',
    'gcloud components install|update|remove',
    'az extension add|remove|update',
    'helm plugin install|uninstall|update',
    'kubectl krew install|uninstall|upgrade',
    'code --install-extension|--uninstall-extension',
    'dart|flutter pub global activate',
    'pixi global install|remove|update',
    'claude update|install',
  ],
  // These depend on where they would put things.
  python: ['pip install|uninstall', 'uv pip install|uninstall|sync --system', 'setup.py install', 'easy_install'],
  conda: ['conda|mamba|micromamba install|update|upgrade|remove|uninstall'],
  node: [`npm ${NODE_CHANGE}`],
  build: ['make|ninja ... (un|alt)?install', 'cmake --install'],
});

/** Whom a command that installs, upgrades or removes a tool would affect; undefined if only this project. */
export function reachOf(command: Command, world: World): Reach | undefined {
  // A container is not this machine, and is usually made again from its image.
  const kind = command.remote && command.remote.kind !== 'host' ? undefined : recognise(command);
  if (!kind) return undefined;
  const asRoot = command.via.some((wrapper) => /^(?:sudo|doas|su|pkexec)$/.test(wrapper));
  if (kind === 'system') return kind;
  if (kind === 'build') return buildReach(command, asRoot, world);

  const options = new Options(
    command.args,
    '--location -t --target --prefix -p --root --install-dir --python -n --name',
  );
  const destination = options.value('-t --target --prefix -p --root --install-dir') ?? command.variables.get('GOBIN');
  if (destination && isLocal(resolvePath(command.cwd, destination), world)) return undefined;
  const isGlobal = options.value('--location') === 'global' || command.variables.get('npm_config_global') === 'true';
  if (kind === 'node' && !isGlobal) return undefined;
  if (
    kind === 'conda' &&
    (options.value('-n --name') ?? setting('CONDA_DEFAULT_ENV', command, world) ?? 'base') !== 'base'
  )
    return undefined;
  if (kind === 'python' && !options.has('--user --system') && usesEnvironment(command, options, asRoot, world))
    return undefined;
  // `npm link some-package` only uses a link that is already there.
  if (
    command.name === 'npm' &&
    /^l(?:ink|n)$/.test(options.operands[0] ?? '') &&
    options.operands[1] &&
    !options.has('-g')
  )
    return undefined;
  return asRoot ? 'system' : 'account';
}

function setting(name: string, { variables, remote }: Command, world: World): string | undefined {
  return variables.get(name) ?? (remote ? undefined : world.env[name]);
}

const ENVIRONMENT_FOLDER = /(?:^|\/)[^/]*(?:venv|virtualenv)[^/]*\/|\/\.?envs?\//;

/** Whether pip would work on a virtual environment. */
function usesEnvironment(command: Command, options: Options, asRoot: boolean, world: World): boolean {
  const program = options.value('--python') ?? command.program;
  const isEnvironment = (bin: string): boolean =>
    startsUnknown(bin) ||
    isLocal(bin, world) ||
    ENVIRONMENT_FOLDER.test(`${bin}/`) ||
    world.kindOf(`${posix.dirname(bin)}/pyvenv.cfg`) === 'file';
  if (program.includes('/')) return isEnvironment(posix.dirname(resolvePath(command.cwd, program)));
  // sudo resets PATH.
  if (asRoot) return false;
  if (command.via.some((wrapper) => /^(?:uv|poetry|pipenv|pdm|hatch|rye|pixi|conda|mamba|micromamba)$/.test(wrapper)))
    return true;
  const [firstOnPath = ''] = command.variables.get('PATH')?.split(':') ?? [];
  if (firstOnPath && !startsUnknown(firstOnPath) && isEnvironment(resolvePath(command.cwd, firstOnPath))) return true;
  return (
    !!setting('VIRTUAL_ENV', command, world) || (setting('CONDA_DEFAULT_ENV', command, world) ?? 'base') !== 'base'
  );
}

/** `make install` is as often a project's own set-up step, so it counts only as root or with a prefix elsewhere. */
function buildReach({ args, cwd }: Command, asRoot: boolean, world: World): Reach | undefined {
  if (asRoot) return 'system';
  const prefix = /(?:^| )(?:PREFIX=|prefix=|--prefix[ =])(\S+)/.exec(args.join(' '))?.[1];
  const path = prefix && resolvePath(cwd, prefix);
  if (!path || isLocal(path, world) || args.some((arg) => arg.startsWith('DESTDIR='))) return undefined;
  return isWithin(path, world.home) ? 'account' : 'system';
}

const SYSTEM_TOOLS =
  /^\/(?:usr\/(?:local\/)?)?s?bin(?:\/|$)|^\/(?:usr\/local|opt)\/\*$|^\/usr\/local\/(?:go|lib)\b|^\/etc\/(?:apt|yum\.repos\.d)\//;
const ACCOUNT_TOOLS = /^\/(?:\.local\/|\.cargo\/|go\/)?bin(?:\/|$)|^\/\.local\/\*$/;

/** Whom it affects when a file is put on a PATH by hand, or taken off it. */
export function reachOfEffect({ kind, path, remote }: Effect, world: World): Reach | undefined {
  if ((kind !== 'write' && kind !== 'delete') || remote || isWithin(path, world.workspace)) return undefined;
  if (isWithin(path, world.home)) return ACCOUNT_TOOLS.test(path.slice(world.home.length)) ? 'account' : undefined;
  return SYSTEM_TOOLS.test(path) ? 'system' : undefined;
}
