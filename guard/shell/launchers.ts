// Commands that only start something else: an interpreter with its file, or a package manager with its script.

import { LANGUAGES, SHELLS, withPlusAsDash } from './interpreters';
import { Options, wordsOf } from './options';
import { baseName } from './paths';
import type { Command } from './reading';
import { startsUnknown } from './unknown';

export interface Launched {
  kind: 'file' | 'package script';
  /** A file's bare name, or a script's name in package.json. */
  name: string;
  /** Its own arguments, then the launcher's options. */
  args: string[];
}

const PACKAGE_MANAGERS = 'npm pnpm yarn bun';
const PACKAGE_OPTIONS = '-w --workspace -F --filter -C --dir --prefix --cwd --loglevel --registry';
const RUN = 'run run-script rum urn';
/** npm needs `run` for all other scripts. Its rivals need it only for one that has a subcommand's name. */
const NPM_SHORTHANDS = 'test start stop restart';
const SUBCOMMANDS = `add audit ci config create dlx exec i info init install link list login ls outdated pack publish
  remove rm uninstall unlink up update upgrade version why x`;
const QUIET = /^(?:--|-s|--silent|-q|--quiet)$/;

export function launchedBy(command: Command): Launched | undefined {
  return packageScript(command) ?? scriptFile(command);
}

function packageScript({ name, args }: Pick<Command, 'name' | 'args'>): Launched | undefined {
  if (name === 'corepack') return packageScript({ name: args[0] ?? '', args: args.slice(1) });
  if (name === 'node' && args[0] === '--run') return launched('package script', args.slice(1), []);
  if (!wordsOf(PACKAGE_MANAGERS).has(name)) return undefined;
  // For pnpm, -w is the workspace's root, and takes no value.
  const valued = name === 'npm' ? PACKAGE_OPTIONS : PACKAGE_OPTIONS.replace('-w ', '');
  const [verb = ''] = new Options(args, valued, 1).operands;
  const workspace = name === 'yarn' && verb === 'workspace' ? 2 : 0;
  const subcommand = new Options(args, valued, workspace + 1).operands[workspace] ?? '';
  if (name === 'npm' && args[0] === 't') return launched('package script', args.with(0, 'test'), []);
  const saysRun = wordsOf(RUN).has(subcommand);
  const isShorthand = name === 'npm' ? wordsOf(NPM_SHORTHANDS).has(verb) : !wordsOf(SUBCOMMANDS).has(subcommand);
  if (!saysRun && !isShorthand) return undefined;
  const skipped = workspace + Number(saysRun);
  const line = new Options(args, valued, skipped + 1).operands.slice(skipped);
  const isFile = name === 'bun' && /\.[cm]?[jt]sx?$|\.sh$/.test(line[0] ?? '');
  const before = args.slice(0, args.length - line.length).filter((arg) => !wordsOf(RUN).has(arg));
  return launched(isFile ? 'file' : 'package script', line, before);
}

function scriptFile({ name, program, args, sources: [source] }: Command): Launched | undefined {
  // `bash < file` and `cat file | bash` are read as running the output of cat.
  if (startsUnknown(program) && source?.name === 'cat')
    return launched('file', [...source.args.slice(-1), ...args], []);
  if (name === 'source' || name === '.') return launched('file', args, []);
  const module = name === 'python' ? args.findIndex((arg) => !/^-[IuBsEO]+$/.test(arg)) : -1;
  if (args[module] === '-m') return launched('file', args.slice(module + 1), []);

  const syntax =
    wordsOf(SHELLS).has(name) || name === 'fish' ? { code: '-c -n -s', valued: '-o -O --rcfile' } : LANGUAGES.get(name);
  if (!syntax && name !== 'deno') return undefined;
  const given = name === 'deno' && args[0] === 'run' ? args.slice(1) : args;
  const options = new Options(withPlusAsDash(given), syntax?.valued, 1);
  // With these it runs other code, or only checks the file.
  if (options.has(`${syntax?.code ?? ''} -c --check`)) return undefined;
  const start = given.length - options.operands.length;
  return launched('file', given.slice(start), given.slice(0, start));
}

function launched(kind: Launched['kind'], [target, ...args]: string[], options: string[]): Launched | undefined {
  if (!target || startsUnknown(baseName(target))) return undefined;
  return {
    kind,
    name: baseName(target),
    args: [...args.filter((arg) => arg !== '--'), ...options.filter((option) => !QUIET.test(option))],
  };
}
