// Python, and the tools that manage its packages and environments.

import type { Frame, RawCommand, Shell } from '../shell/state';
import { wordsOf } from '../tables';
import { packageDestinations } from './destinations';
import { firstOperand, launchedFile } from './launch';
import type { Programs } from './program';
import { enter } from './unwrap';

const UV_OPTIONS = `-w|--with= --with-requirements= --with-editable= --from= -p|--python= --project= --directory= --package=
  --extra= --no-extra= --group= --no-group= --only-group= --env-file= --index= --default-index= -i|--index-url=
  --extra-index-url= -f|--find-links= --config-file= --cache-dir= --color=`;
const PROJECT_OPTIONS = '-C|--directory= -e|--environment=';
const RUN: Programs = { run: { wraps: {} } };
const SELF_UPDATE = 'self update|add|remove';

export const PYTHON: Programs = {
  'python|pypy': {
    options: '-c= -m= -W= -X=',
    optionsEndAfter: 1,
    lastOptions: '-m',
    runs: readModule,
    interprets: { language: 'python', code: '-c', module: '-m' },
    launches(command) {
      const module = command.options.value('-m');
      return module ? launchedFile([module, ...command.options.operands]) : firstOperand(command, '-c');
    },
  },
  pip: {
    options: '-t|--target= --prefix= --root= --python=',
    connects: packageDestinations,
    does: { 'change-python-packages': ['install|uninstall'], 'skip-tls-checks': ['--trusted-host'] },
  },
  'setup.py': { options: '--prefix= --root=', does: { 'change-python-packages': ['install'] } },
  easy_install: { options: '--prefix= -d|--install-dir=', does: { 'change-python-packages': [''] } },
  uv: {
    options: UV_OPTIONS,
    connects: packageDestinations,
    subcommands: {
      run: {
        options: '-m|--module',
        wraps: { folder: '--directory', prefix: (options) => (options.has('--module') ? ['python', '-m'] : []) },
      },
      tool: { subcommands: { run: { wraps: { package: true } } } },
      pip: { options: '-t|--target= --prefix=' },
      python: { options: '-i|--install-dir= -f|--force' },
    },
    does: {
      'change-account-tools': ['tool|python install|uninstall|upgrade', SELF_UPDATE],
      'change-python-packages': ['pip install|uninstall|sync --system'],
      'publish-package': ['publish'],
    },
  },
  uvx: { options: UV_OPTIONS, wraps: { package: true } },
  pipx: {
    options: '--spec= --python=',
    connects: packageDestinations,
    subcommands: { run: { wraps: { package: true } } },
    does: { 'change-account-tools': ['(re|un)?install(-all)?|upgrade(-all)?|(un)?inject'] },
  },
  'poetry|rye|pdm': {
    options: PROJECT_OPTIONS,
    subcommands: RUN,
    does: { 'change-account-tools': [SELF_UPDATE], 'publish-package': ['publish'] },
  },
  'pipenv|hatch': { options: PROJECT_OPTIONS, subcommands: RUN, does: { 'publish-package': ['publish'] } },
  pixi: {
    options: PROJECT_OPTIONS,
    subcommands: RUN,
    does: { 'change-account-tools': ['global install|remove|update'] },
  },
  'conda|mamba|micromamba': {
    options: '-n|--name= -p|--prefix= --cwd=',
    subcommands: {
      run: { wraps: { folder: '--cwd' } },
      activate: {
        changesShell({ options }, shell) {
          shell.variables = shell.variables.with('CONDA_DEFAULT_ENV', [options.operands[0] ?? 'base'], true);
        },
      },
    },
    does: { 'change-conda-packages': ['install|update|upgrade|remove|uninstall'] },
  },
};

/** Modules that are also programs of the same name. */
const MODULES = 'pip pipx alembic django flask uv poetry playwright sqlite3 twine';

function readModule(command: RawCommand, shell: Shell, frame: Frame): boolean {
  const { program, options } = command;
  const module = options.value('-m') ?? '';
  if (module !== 'json.tool' && !wordsOf(MODULES).has(module)) return false;
  // The interpreter's folder says which environment the module works on.
  const folder = program.slice(0, program.lastIndexOf('/') + 1);
  const equivalent = module === 'json.tool' ? 'cat' : folder + module;
  shell.trace.read.command([equivalent, ...options.operands], shell, enter(command, shell, frame));
  return true;
}
