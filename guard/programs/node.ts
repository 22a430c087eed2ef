// JavaScript's runtimes and package managers.

import type { Launched } from '../reader/reading';
import type { Frame, RawCommand, Shell } from '../shell/state';
import { wordsOf } from '../tables';
import { packageDestinations } from './destinations';
import { firstOperand, launched, splitAt } from './launch';
import type { Interpreter, Program, Programs } from './program';
import { enter } from './unwrap';

const RUNTIME_OPTIONS = '-e|--eval= -p|--print= -pe= -r|--require= --import= --input-type= --loader= --env-file=';
const JAVASCRIPT: Interpreter = { language: 'javascript', code: '--eval --print -pe', printsResult: '--print -pe' };

const MANAGER_OPTIONS = '-F|--filter= -C= --dir= --prefix= --cwd= --loglevel= --registry= -g|--global';
const EXEC: Programs = {
  'exec|x|dlx': {
    options: '-p|--package= --call=',
    wraps: { script: '--call', folder: '-C --dir --cwd', package: true },
  },
};

const CHANGE = 'install|i|in|add|uninstall|un|remove|rm|r|update|up|upgrade|link|unlink';
const RESET_SCRIPT = '(db|database|prisma|migrate):(reset|drop|wipe|fresh|nuke)';
const TLS_OFF = ['config set strict-ssl false'];

const MANAGERS: Programs = {
  npm: {
    options: `${MANAGER_OPTIONS} -w|--workspace= --location=`,
    subcommands: EXEC,
    launches: npmScript,
    connects: packageDestinations,
    does: {
      'change-account-tools': [`${CHANGE} --global`, 'link|ln'],
      'change-node-packages': [CHANGE],
      'reset-database': [`run ${RESET_SCRIPT}`],
      'destroy-repository': ['unpublish'],
      'publish-package': ['publish|deprecate', 'dist-tags? add|rm'],
      'make-public': ['access public', 'access set status=public'],
      'print-credential': ['config get .*_auth(Token)?'],
      'skip-tls-checks': TLS_OFF,
    },
  },
  pnpm: npmRival('-w|--workspace-root', {
    'change-account-tools': [`${CHANGE} --global`, 'self-update|setup', 'env use|add|remove'],
    'reset-database': [`run ${RESET_SCRIPT}`, RESET_SCRIPT],
    'skip-tls-checks': TLS_OFF,
  }),
  yarn: npmRival('', {
    'change-account-tools': ['global add|remove|upgrade'],
    'reset-database': [`run ${RESET_SCRIPT}`, RESET_SCRIPT],
    'skip-tls-checks': TLS_OFF,
  }),
};

export const NODE: Programs = {
  ...MANAGERS,
  'node|tsx|ts-node': {
    options: `${RUNTIME_OPTIONS} -C|--conditions= -c|--check`,
    optionsEndAfter: 1,
    interprets: JAVASCRIPT,
    launches: (command) =>
      command.args[0] === '--run'
        ? launched('package script', command.args.slice(1), [])
        : firstOperand(command, `${JAVASCRIPT.code} --check`),
  },
  bun: {
    ...npmRival(RUNTIME_OPTIONS, {
      'change-account-tools': [`${CHANGE} --global`, 'upgrade'],
      'reset-database': [`run ${RESET_SCRIPT}`],
    }),
    interprets: JAVASCRIPT,
  },
  deno: {
    launches: (command) => firstOperand(command),
    subcommands: {
      run: { options: '-c|--config=', optionsEndAfter: 1 },
      eval: { evaluates: { language: 'javascript', code: ({ operands }) => operands.at(-1) } },
    },
    does: { 'change-account-tools': ['upgrade', 'install|uninstall -g|--global'], 'publish-package': ['publish'] },
  },
  'npx|pnpx|bunx': {
    options: `${MANAGER_OPTIONS} -p|--package= -w|--workspace= -c|--call=`,
    wraps: { script: '--call', package: true },
  },
  corepack: {
    subcommands: MANAGERS,
    does: { 'change-account-tools': ['enable|disable', 'install|prepare -g|--global|--activate'] },
  },
  playwright: { does: { 'change-system-packages': ['install-deps', 'install --with-deps'] } },
};

function npmRival(options: string, does: Program['does']): Program {
  return {
    options: `${MANAGER_OPTIONS} ${options}`,
    subcommands: EXEC,
    runs: readPackageBinary,
    launches: rivalScript,
    connects: packageDestinations,
    does: { 'publish-package': ['publish', 'npm publish', 'workspaces? ... publish'], ...does },
  };
}

const RUN = 'run run-script rum urn';
/** npm needs `run` for all other scripts. */
const NPM_SHORTHANDS = 'test start stop restart';
/** Its rivals need `run` only for a script that has one of these names. */
const SUBCOMMANDS = `add audit ci config create dlx exec i info init install link list login ls outdated pack publish
  remove rm uninstall unlink up update upgrade version why x`;
/** Tools that a package manager runs when they are named in place of a subcommand, as in `pnpm prisma db push`. */
const PACKAGE_BINARIES = `prisma rimraf del shx knex sequelize sequelize-cli typeorm drizzle-kit mikro-orm supabase
  cdk cdktf serverless sls sst wrangler vercel firebase dotenv cross-env netlify changeset lerna semantic-release vsce`;

function npmScript(command: RawCommand): Launched<string> | undefined {
  const [first = ''] = command.options.operands;
  if (wordsOf(RUN).has(first)) return packageScriptAt(command, 1);
  const script = packageScriptAt(command, 0);
  if (script && first === 't') return { ...script, name: 'test' };
  return wordsOf(NPM_SHORTHANDS).has(first) ? script : undefined;
}

function rivalScript(command: RawCommand): Launched<string> | undefined {
  const { operands } = command.options;
  const start = operands[0] === 'workspace' ? 2 : 0;
  const first = operands[start] ?? '';
  if (wordsOf(SUBCOMMANDS).has(first)) return undefined;
  const script = packageScriptAt(command, wordsOf(RUN).has(first) ? start + 1 : start);
  const isFile = command.name === 'bun' && /\.[cm]?[jt]sx?$|\.sh$/.test(script?.name ?? '');
  return script && isFile ? { ...script, kind: 'file' } : script;
}

function packageScriptAt(command: RawCommand, operand: number): Launched<string> | undefined {
  const { subcommands } = command.options;
  const [before, rest] = splitAt(command, subcommands.length + operand);
  const options = before.filter((arg) => !wordsOf(RUN).has(arg) && !subcommands.includes(arg));
  return launched('package script', rest, options);
}

function readPackageBinary(command: RawCommand, shell: Shell, frame: Frame): boolean {
  const { subcommands, operands } = command.options;
  let start = 0;
  if (operands[0] === 'workspace') start = 2;
  else if (operands[0] === 'run') start = 1;
  if (!wordsOf(PACKAGE_BINARIES).has(operands[start] ?? '')) return false;
  const [, argv] = splitAt(command, subcommands.length + start);
  shell.trace.read.command(argv, { ...shell }, enter(command, shell, frame));
  return true;
}
