// Programs that make, copy, list, pack and delete files.

import { posix } from 'node:path';
import { filesInPatch } from '../patch';
import { fileExists, type Outcome } from '../shell/conditions';
import type { Touch } from '../shell/effects';
import { lookUp } from '../shell/expansion';
import { baseName, hasWildcard, resolvePath } from '../shell/paths';
import { fileKey, type RawCommand, type Shell } from '../shell/state';
import { unknown } from '../shell/unknown';
import type { Programs } from './program';
import { archive, each, edits, isFolder, lines, makeFolders } from './touches';

const COPY_OPTIONS = `-t|--target-directory= -T|--no-target-directory -S|--suffix= -f|--force -n|--no-clobber -i|--interactive
  -b|--backup`;

export const FILES: Programs = {
  'rm|grm|srm': {
    options: '-r|-R|--recursive -f|--force',
    abbreviates: true,
    effects: ({ options }) => each('delete', options.operands, options.has('--recursive')),
  },
  'rimraf|del|del-cli': { effects: ({ options }) => each('delete', options.operands, true) },
  unlink: { effects: ({ args }) => each('delete', args) },
  shred: {
    options: '-n|--iterations= -s|--size=',
    effects: ({ options }) => [...each('write', options.operands), ...each('delete', options.operands)],
  },
  truncate: { options: '-s|--size= -r|--reference=', effects: ({ options }) => each('write', options.operands) },
  touch: {
    options: '-d|--date= -t= -r|--reference=',
    effects: ({ options }) => each('write', options.operands).map((touch) => ({ ...touch, text: '', appends: true })),
  },
  tee: {
    options: '-a|--append',
    effects: (command) => withInput(each('write', command.options.operands), command),
    output: ({ stdin }) => stdin,
  },
  sponge: { options: '-a|--append', effects: (command) => withInput(edits(command.options.operands), command) },
  apply_patch: { effects: ({ args, stdin }) => patchTouches(args[0] ?? stdin ?? '') },
  'chmod|chown|chgrp|chattr': { effects: changedModes },
  dd: { effects: copiedBlocks },
  mkdir: {
    options: '-m|--mode=',
    effects: ({ options }, shell) => makeFolders(options.operands, shell),
    output: () => '',
  },
  mktemp: { options: '-p= --suffix=', output: temporaryPath },
  ls: { options: '-d|--directory', output: listing, tests: findsFile },
  stat: { options: '-c|--format=', tests: findsFile },
  cp: { options: `${COPY_OPTIONS} -r|-R|--recursive -a|--archive`, abbreviates: true, effects: copy },
  'mv|ln': { options: COPY_OPTIONS, abbreviates: true, effects: copy },
  install: { options: `${COPY_OPTIONS} -m|--mode= -o|--owner= -g|--group=`, effects: copy },
  tar: {
    options: '-c|--create -x|--extract -f|--file= -C|--directory= --exclude=',
    // The first argument needs no dash.
    normalise: ([first = '', ...rest]) => [first[0] === '-' ? first : `-${first}`, ...rest],
    effects: tarEffects,
  },
  zip: {
    // All that follows -x is left out.
    normalise: (args) => (args.includes('-x') ? args.slice(0, args.indexOf('-x')) : args),
    effects: ({ options }) => archive(options.operands[0] ?? '-', options.operands.slice(1)),
  },
  unzip: {
    options: '-d=',
    effects: ({ options }) => (options.has('-l -p -t') ? [] : each('write', [`${options.value('-d') ?? '.'}/*`])),
  },
};

/** The files that a Codex patch changes. */
export function patchTouches(patch: string): Touch[] {
  return filesInPatch(patch).flatMap(({ verb, path, movedTo }) =>
    [path, movedTo ?? ''].filter(Boolean).map(
      (file): Touch => ({
        kind: verb === 'Delete' ? 'delete' : 'write',
        path: file,
        keepsContents: verb === 'Update' && file === path,
      }),
    ),
  );
}

function withInput(writes: Touch[], { options, stdin }: RawCommand): Touch[] {
  return writes.map((touch) => ({ ...touch, text: stdin, appends: options.has('--append') }));
}

/** A mode such as `-x` looks like an option, so this goes by the arguments. */
function changedModes({ args }: RawCommand): Touch[] {
  const operands = args.filter((arg) => !/^(?:--|-[Rvfch]+$)/.test(arg));
  return each('chmod', operands.slice(1));
}

function copiedBlocks({ args }: RawCommand): Touch[] {
  const [input, output] = ['if=', 'of='].map((key) => args.find((arg) => arg.startsWith(key))?.slice(key.length));
  return output ? [{ kind: 'write', path: output, counterpart: input }] : each('read', [input ?? '']);
}

function findsFile({ options: { operands }, cwd }: RawCommand): Outcome | undefined {
  const [file] = operands;
  return file !== undefined && operands.length === 1 ? fileExists(file, cwd) : undefined;
}

function listing({ options }: RawCommand): string | undefined {
  if (options.has('-l')) return undefined;
  const named = options.has('-d') || (options.operands.length > 0 && options.operands.every(hasWildcard));
  return lines(named ? options.operands : [options.operands.length > 0 ? unknown('(some files)') : '*']);
}

function tarEffects({ options }: RawCommand): Touch[] {
  const folder = options.value('--directory') ?? '.';
  if (options.has('--extract')) return [{ kind: 'write', path: `${folder}/*` }];
  const members = options.has('--create') ? options.operands : [];
  const paths = members.map((member) => (member[0] === '/' ? member : posix.join(folder, member)));
  return [
    ...archive(options.value('--file') ?? '-', paths),
    ...each('delete', options.has('--remove-files') ? paths : []),
  ];
}

function copy({ name, args, options }: RawCommand, shell: Shell): Touch[] {
  const folder = options.value('--target-directory');
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  const target = folder ?? options.operands.at(-1) ?? '';
  if (/^\/dev\/(?:stdout|stderr|tty)$/.test(target)) return each('read', sources);
  const recursive = name !== 'install' && (name !== 'cp' || options.has('--recursive --archive'));
  if (name === 'mv' && target === '/dev/null') return each('delete', sources, true);
  const into = !options.has('-T') && (!!folder || sources.length > 1 || isFolder(target, shell));
  const keepsContents =
    name === 'ln'
      ? !options.has('--force')
      : options.has('--no-clobber --interactive --backup') || args.includes('--update=none');
  return sources.flatMap((source): Touch[] => {
    const path = into ? `${target}/${baseName(source)}` : target;
    const write: Touch = { kind: 'write', path, counterpart: source, recursive, keepsContents, links: name === 'ln' };
    return name === 'mv' ? [write, { kind: 'delete', path: source, counterpart: path, recursive }] : [write];
  });
}

function temporaryPath({ options, cwd, remote }: RawCommand, shell: Shell): string {
  const [template] = options.operands;
  const inTemp = !template || options.has('-t --tmpdir');
  const parent = options.value('-p --tmpdir') ?? (inTemp ? (lookUp('TMPDIR', shell)?.[0] ?? '/tmp') : '.');
  const { folders } = shell.trace.reading;
  const name = `${(template ?? 'tmp.').replace(/X{3,20}$/, '')}XXXXXX${folders.size || ''}`;
  const file = resolvePath(resolvePath(cwd, parent), name);
  folders.add(fileKey(file, remote));
  return file;
}
