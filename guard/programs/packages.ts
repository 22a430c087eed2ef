// Package managers, version managers and build tools, besides those of JavaScript and Python.

import { packageDestinations } from './destinations';
import type { Program, Programs } from './program';

function system(...patterns: string[]): Program {
  return { does: { 'change-system-packages': patterns } };
}

function account(...patterns: string[]): Program {
  return { does: { 'change-account-tools': patterns } };
}

function publishes(...patterns: string[]): Program {
  return { does: { 'publish-package': patterns } };
}

const APT_CHANGE = 'install|reinstall|remove|purge|(dist-|full-|safe-)?upgrade|auto(remove|purge)|build-dep';
const VERSION_CHANGE = 'install|uninstall|upgrade !-l|--list';
const EXEC: Programs = { exec: { wraps: {} } };
const RESET_TARGET = '(db|database)[-_:](reset|drop|wipe)|(reset|drop|wipe)[-_](db|database)';
const INSTALL_TARGET = '... (un|alt)?install';

export const PACKAGES: Programs = {
  'apt|apt-get|aptitude|nala': system(`${APT_CHANGE} !-s|--simulate|--just-print|--download-only|--print-uris`),
  dpkg: system('-i|--install|-r|--remove|-P|--purge|--configure|--unpack !--print-architecture'),
  'add-apt-repository|apt-add-repository|gdebi|do-release-upgrade': system('!--list'),
  'apt-key': system('add|adv|del'),
  'dnf|yum|microdnf|tdnf': system(
    '(re|local|group)?install|remove|erase|update|upgrade|downgrade|autoremove !--assumeno',
    'group|module install|remove',
  ),
  zypper: system('in|install|rm|remove|up|update|dup|patch'),
  rpm: system('-i|-U|-e|--install|--upgrade|--erase !-q|--query'),
  apk: system('add|del|upgrade !-s|--simulate'),
  'pacman|yay|paru': system('-S|-R|-U|--sync|--remove !-i|-l|-p|-Ss|-Q'),
  'snap|flatpak|port|pkg|choco|winget': system('install|remove|uninstall|refresh|upgrade|update'),
  'update-alternatives': system('--install|--set|--remove'),

  cargo: {
    options: '--root=',
    connects: packageDestinations,
    does: {
      'change-account-tools': ['install|binstall|uninstall|install-update !--list'],
      'change-working-tree': ['fmt'],
      'publish-package': ['publish !-n', 'yank'],
    },
  },
  rustup: account(
    'install|uninstall|update|default \\S*',
    'update',
    'toolchain|component|target|self install|uninstall|add|remove|update',
  ),
  go: { does: { 'change-account-tools': ['install \\w+\\..*|.*@.*'], 'change-working-tree': ['fmt'] } },
  gem: {
    options: '-i|--install-dir=',
    connects: packageDestinations,
    does: { 'change-account-tools': ['install|i|uninstall|update'], 'publish-package': ['push|yank'] },
  },
  composer: { subcommands: EXEC, ...account('global require|remove|update|install', 'self-?update') },
  dotnet: {
    does: {
      'change-account-tools': ['tool install|update|uninstall -g|--global', 'workload install|update|uninstall'],
      'publish-package': ['nuget push'],
      'reset-database': ['ef database drop', 'ef database update 0'],
      'write-database': ['ef database update'],
    },
  },
  brew: account(
    'install|reinstall|uninstall|remove|rm|upgrade|tap|link|unlink \\S+',
    'upgrade|autoremove',
    'bundle !--check',
  ),
  'nvm|fnm|volta|rvm|nodenv|goenv|tfenv|sdk|ghcup|opam|luarocks|cabal|stack|pecl|juliaup': account(VERSION_CHANGE),
  'pyenv|rbenv': { subcommands: EXEC, ...account(VERSION_CHANGE) },
  asdf: { subcommands: EXEC, ...account(VERSION_CHANGE, 'plugin add|remove') },
  mise: { subcommands: { 'exec|x': { wraps: { afterDashes: true } } }, ...account(VERSION_CHANGE, 'use -g|--global') },
  'nix-env': account('-i|-e|-u|--install|--uninstall'),
  nix: account('profile install|add|remove|upgrade'),
  'cpan|cpanm': account('\\w.* !-l|-L'),
  code: account('--install-extension|--uninstall-extension'),
  'dart|flutter': { does: { 'change-account-tools': ['pub global activate'], 'publish-package': ['pub publish !-n'] } },

  'make|gmake': {
    options: `-C|--directory= -f|--file|--makefile= -I|--include-dir= -o|--old-file= -W|--what-if= -j|--jobs=? -l=?
      -n|--just-print|--dry-run|--recon -q|--question -t|--touch -B|--always-make -h|--help -v|--version`,
    does: { 'install-build': [INSTALL_TARGET], 'reset-database': [RESET_TARGET] },
  },
  just: {
    options: `-f|--justfile= -d|--working-directory= --set= --shell= --color= --dotenv-path= -n|--dry-run -l|--list
      -s|--show= -h|--help -V|--version -e|--edit`,
    optionsEndAfter: 1,
    does: { 'reset-database': [RESET_TARGET] },
  },
  task: { does: { 'reset-database': [RESET_TARGET] } },
  ninja: { does: { 'install-build': [INSTALL_TARGET] } },
  cmake: { options: '--prefix=', does: { 'install-build': ['--install'] } },
  'mvn|mvnw|gradle|gradlew': {
    does: {
      'reset-database': ['... flyway:?clean|liquibase:dropAll'],
      'write-database': ['... flyway:?migrate|liquibase:update'],
      'publish-package': ['... deploy|release:perform|(.*:)?publish(?!.*Local)\\w*'],
    },
  },

  twine: publishes('upload'),
  'flit|maturin|vsce|ovsx|changeset|lerna|jsr|wasm-pack': publishes('publish'),
  'semantic-release|release-it|np': publishes('!-d|--preview|-v|--version|--noop'),
  goreleaser: publishes('release !--snapshot|--skip|--skip-publish'),
  nuget: publishes('push'),
  pod: publishes('trunk push'),
  'gh-pages': { does: { deploy: ['-d|--dist !-n|--no-push'] } },
  mkdocs: { does: { deploy: ['gh-deploy'] } },
  eas: { does: { 'publish-package': ['submit'], 'change-service': ['update'] } },
};
