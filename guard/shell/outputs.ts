import { posix } from 'node:path';
import { readFd, readFind } from './find';
import { byName, Options } from './options';
import { baseName, hasWildcard, isWithin, resolvePath } from './paths';
import type { Command } from './reading';
import { fileKey, type Shell } from './state';
import { hasUnknown, unknown } from './unknown';
import { lookUp } from './words';

type Output = (command: Command, shell: Shell) => string | undefined;

/** What a command prints, as far as that can be known. A list of files is given as patterns. */
export function outputOf(command: Command, shell: Shell): string {
  const output = OUTPUTS.get(command.name)?.(command, shell) ?? shell.trace.outputOf(command);
  shell.trace.spend('expansion', output.length);
  return output;
}

const OUTPUTS = byName<Output>({
  ': true false cd pushd popd test [ mkdir sleep': () => '',
  'set export': ({ args }) => (args.length === 0 || args[0] === '-p' ? undefined : ''),
  echo: ({ args }) => {
    const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
    const text = start < 0 ? '' : args.slice(start).join(' ');
    return `${start > 0 && args[0]?.includes('e') ? withEscapes(text) : text}\n`;
  },
  printf: ({ args }) => printf(args[0] === '--' ? args.slice(1) : args),
  pwd: ({ cwd }) => cwd,
  whoami: (_command, shell) => (shell.remote ? undefined : (lookUp('USER', shell)?.[0] ?? baseName(shell.home))),
  dirname: ({ args }) => ifKnown(args.at(-1), posix.dirname),
  basename: ({ args: [file, suffix] }) => ifKnown(file, (known) => posix.basename(known, suffix)),
  'realpath readlink': ({ name, args, cwd }) =>
    name === 'readlink' && args.length < 2 ? undefined : ifKnown(args.at(-1), (file) => resolvePath(cwd, file)),
  mktemp: temporaryPath,
  git: ({ args, cwd, remote }, { trace: { world } }) => {
    const listed = args[0] === 'ls-files' ? new Options(args, '-x').operands.slice(1) : [];
    if (listed.length > 0) return lines(listed.map((path) => (hasWildcard(path) ? `**/${path}` : `${path}/**/*`)));
    if (remote || args[0] !== 'rev-parse' || !isWithin(cwd, world.workspace)) return undefined;
    if (args[1] === '--show-toplevel') return world.workspace;
    return /^--(?:absolute-)?git-(?:common-)?dir$/.test(args[1] ?? '') ? `${world.workspace}/.git` : undefined;
  },
  cat: ({ args, stdin, cwd, remote }, { trace }) => {
    const files = new Options(args).operands;
    if (files.length === 0) return stdin;
    const texts = files.map((file) =>
      file === '-' ? stdin : trace.reading.written.get(fileKey(resolvePath(cwd, file), remote)),
    );
    return texts.includes(undefined) ? undefined : texts.join('');
  },
  tee: ({ stdin }) => stdin,
  base64: ({ args, stdin }) =>
    args.length === 1 && /^(?:-[dD]|--decode)$/.test(args[0] ?? '')
      ? ifKnown(stdin, (text) => Buffer.from(text, 'base64').toString())
      : undefined,
  find: ({ args }) => lines(readFind(args).matches),
  'fd fdfind': ({ args }) => lines(readFd(args).matches),
  ls: ({ args }) => {
    const options = new Options(args);
    if (options.has('-l')) return undefined;
    const named = options.has('-d') || (options.operands.length > 0 && options.operands.every(hasWildcard));
    return lines(named ? options.operands : [options.operands.length > 0 ? unknown('(some files)') : '*']);
  },
  'grep egrep rg head tail sort uniq': ({ name, args, stdin }) => {
    // Some of a list of files are still below the same folder.
    if (stdin && stdin.length < LONGEST_LIST && /^(?:[^\s*]*\*\S*\n)+$/.test(stdin)) {
      return name === 'sort' ? stdin : stdin.replaceAll('\n', `${unknown('(some)')}\n`);
    }
    if (!name.includes('g') || stdin !== undefined) return undefined;
    const options = new Options(args, '-e -g -t --include --exclude --exclude-dir');
    const roots = options.operands.slice(options.has('-e') ? 0 : 1);
    if (!options.has('-l -L --files-with-matches') || roots.length === 0) return undefined;
    return lines(roots.map((root) => (hasWildcard(root) ? root : `${root}/**/${unknown('(some files)')}`)));
  },
});

const LONGEST_LIST = 1000;

function lines(items: string[]): string {
  return items.map((item) => `${item}\n`).join('');
}

function ifKnown(text: string | undefined, change: (known: string) => string): string | undefined {
  return text === undefined || hasUnknown(text) ? undefined : change(text);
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

function temporaryPath({ args, cwd, remote }: Command, shell: Shell): string {
  const options = new Options(args, '-p --suffix');
  const [template] = options.operands;
  const inTemp = !template || options.has('-t --tmpdir');
  const parent = options.value('-p --tmpdir') ?? (inTemp ? (lookUp('TMPDIR', shell)?.[0] ?? '/tmp') : '.');
  const { folders } = shell.trace.reading;
  const name = `${(template ?? 'tmp.').replace(/X{3,20}$/, '')}XXXXXX${folders.size || ''}`;
  const file = resolvePath(resolvePath(cwd, parent), name);
  folders.add(fileKey(file, remote));
  return file;
}
