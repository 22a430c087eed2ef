import { posix } from 'node:path';
import type { Touch } from './effects';
import { patchTouches } from './file-tools';
import { byName, Options } from './options';
import { baseName, resolvePath } from './paths';
import { readsOf } from './readers';
import type { Command, Remote } from './reading';
import { fileKey, type Shell } from './state';
import { shown } from './unknown';

type FileProgram = (command: Command, shell: Shell) => Touch[];

/** What a command does to the files that it names. */
export function touchesOf(command: Command, shell: Shell): Touch[] {
  const reads = readsOf(command);
  if (!reads) return FILE_PROGRAMS.get(command.name)?.(command, shell) ?? [];
  if (reads.use === 'counted') return [];
  if (typeof reads.use === 'object') {
    const path = reads.use.savedTo;
    return reads.files.length > 0 ? archive(path, reads.files) : [{ kind: 'write', path, text: command.stdin }];
  }
  return reads.use === 'printed' ? each('read', reads.files, reads.recursive) : edits(reads.files, reads.recursive);
}

function each(kind: Touch['kind'], paths: string[], recursive = false): Touch[] {
  return paths.filter((path) => path && path !== '-').map((path) => ({ kind, path, recursive }));
}

function edits(paths: string[], recursive = false): Touch[] {
  return each('write', paths, recursive).map((touch) => ({ ...touch, keepsContents: true }));
}

const SPARES_TARGET = '-n --no-clobber -i --interactive -b --backup';
const CURL_VALUED = `-o --output -d --data --data-binary --data-raw --data-urlencode --json -F --form -T --upload-file -H --header
  -X --request -u --user -A -e -m -w -b -c -x --output-dir`;
const RSYNC_VALUED = '-e --rsh --exclude --include --filter -f --exclude-from --files-from';

const FILE_PROGRAMS = byName<FileProgram>({
  'rm grm srm': ({ args }) => {
    const options = new Options(args);
    return each('delete', options.operands, options.has('-r -R --recursive'));
  },
  'rimraf del del-cli': ({ args }) => each('delete', new Options(args).operands, true),
  apply_patch: ({ args, stdin }) => patchTouches(args[0] ?? stdin ?? ''),
  unlink: ({ args }) => each('delete', args),
  shred: ({ args }) => {
    const options = new Options(args, '-n --iterations -s --size');
    return [...each('write', options.operands), ...each('delete', options.operands)];
  },
  truncate: ({ args }) => each('write', new Options(args, '-s --size -r --reference').operands),
  touch: ({ args }) =>
    each('write', new Options(args, '-d -t -r').operands).map((touch) => ({ ...touch, text: '', appends: true })),
  'tee sponge': ({ name, args, stdin }) => {
    const options = new Options(args);
    return (name === 'sponge' ? edits(options.operands) : each('write', options.operands)).map((touch) => ({
      ...touch,
      text: stdin,
      appends: options.has('-a --append'),
    }));
  },
  'ed ex patch dos2unix': ({ args }) => edits(new Options(args, '-c -p -i -d').operands.slice(0, 1)),
  sd: ({ args }) => edits(new Options(args).operands.slice(2)),
  'chmod chown chgrp chattr': ({ args }) => {
    const operands = args.filter((arg) => !/^(?:--|-[Rvfch]+$)/.test(arg));
    return each('chmod', operands.slice(1));
  },
  dd: ({ args }) => {
    const [input, output] = ['if=', 'of='].map((key) => args.find((arg) => arg.startsWith(key))?.slice(key.length));
    return output ? [{ kind: 'write', path: output, counterpart: input }] : each('read', [input ?? '']);
  },
  mkdir: ({ args }, shell) => makeFolders(new Options(args, '-m --mode').operands, shell),
  'cp mv ln install': copy,
  'rsync scp': transfer,
  tar: ({ args }) => {
    const [first = '', ...rest] = args;
    const options = new Options(
      [first[0] === '-' ? first : `-${first}`, ...rest],
      '-f --file -C --directory --exclude',
    );
    const folder = options.value('-C --directory') ?? '.';
    if (options.has('-x --extract')) return [{ kind: 'write', path: `${folder}/*` }];
    const members = options.has('-c --create') ? options.operands : [];
    const paths = members.map((member) => (member[0] === '/' ? member : posix.join(folder, member)));
    return [
      ...archive(options.value('-f --file') ?? '-', paths),
      ...each('delete', options.has('--remove-files') ? paths : []),
    ];
  },
  zip: ({ args }) => {
    const excluding = args.indexOf('-x');
    const [file = '-', ...members] = new Options(excluding < 0 ? args : args.slice(0, excluding)).operands;
    return archive(file, members);
  },
  unzip: ({ args }) => {
    const options = new Options(args, '-d');
    return options.has('-l -p -t') ? [] : [{ kind: 'write', path: `${options.value('-d') ?? '.'}/*` }];
  },
  curl: (command, shell) => {
    const options = new Options(command.args, CURL_VALUED);
    const attached = options.values('-d --data --data-binary --data-urlencode --json -F --form');
    const sent = attached.flatMap((value) => /^(?:[\w-]+=?)?[@<]([^;]+)/.exec(value)?.[1] ?? []);
    const saved = [...options.values('-o --output'), ...(options.has('-O --remote-name') ? urlNames(options) : [])];
    return [...each('send', [...sent, ...options.values('-T --upload-file')]), ...download(saved, command, shell)];
  },
  wget: (command, shell) => {
    const options = new Options(command.args, '-O --output-document -P --directory-prefix -o --post-file --header');
    const folder = options.value('-P --directory-prefix') ?? '.';
    const named = options.values('-O --output-document');
    const saved = named.length > 0 ? named : urlNames(options).map((name) => `${folder}/${name}`);
    return [...each('send', options.values('--post-file')), ...download(saved, command, shell)];
  },
  'aws gsutil gcloud rclone': ({ args }) => {
    const { operands } = new Options(args);
    const verb = operands.findIndex((word) => /^(?:cp|sync|rsync|copy)$/.test(word));
    return verb >= 0 && operands[verb + 2]?.includes(':') ? each('send', operands.slice(verb + 1, verb + 2), true) : [];
  },
  openssl: ({ args }) => {
    const printsKey =
      /^(?:rsa|ec|pkey|base64|enc)$/.test(args[0] ?? '') && !args.some((arg) => /^-(?:pub|no)?out$/.test(arg));
    const options = new Options(args, '-in -out -keyout');
    return printsKey ? each('read', options.values('-in')) : each('write', options.values('-out -keyout'));
  },
  gh: ({ args }) =>
    args[0] === 'gist' && args[1] === 'create' ? each('send', new Options(args, '-d -f').operands.slice(2)) : [],
  git: ({ args: [verb, ...args] }, shell) => {
    if (verb === 'clone' || verb === 'init' || (verb === 'worktree' && args[0] === 'add')) {
      const [first = '.', second] = new Options(args, '-b --branch --depth -o -c --filter').operands;
      return makeFolders([second ?? (verb === 'clone' ? baseName(first).replace(/\.git$/, '') : first)], shell);
    }
    if (!/^(?:show|rm|diff|log)$/.test(verb ?? '')) return [];
    const options = new Options(args);
    if (verb === 'rm') return options.has('--cached -n') ? [] : each('delete', options.operands);
    if (options.has('--stat --name-only --name-status --quiet') || (verb === 'log' && !options.has('-p'))) return [];
    if (verb === 'diff') return options.has('--no-index') ? each('read', options.operands) : [];
    if (verb === 'log') return each('read', options.operands.slice(options.dashesAt ?? options.operands.length));
    return each(
      'read',
      options.operands.flatMap((operand) => operand.split(':').slice(1)),
    );
  },
});

function makeFolders(folders: string[], shell: Shell): Touch[] {
  for (const folder of folders) shell.trace.reading.folders.add(fileKey(resolvePath(shell.cwd, folder), shell.remote));
  return [];
}

function urlNames(options: Options): string[] {
  return options.operands.filter((operand) => operand.includes('/')).map((url) => baseName(url.split('?')[0] ?? ''));
}

function download(files: string[], command: Command, shell: Shell): Touch[] {
  const saved = files.filter((file) => file !== '/dev/null');
  return each('write', saved).map((touch) => ({ ...touch, text: shell.trace.outputOf(command) }));
}

function archive(file: string, members: string[]): Touch[] {
  return file === '-'
    ? each('read', members, true)
    : members.map((counterpart) => ({ kind: 'write', path: file, counterpart }));
}

function copy({ name, args }: Command, shell: Shell): Touch[] {
  const options = new Options(args, '-t --target-directory -m --mode -o -g -S');
  const folder = options.value('-t --target-directory');
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  const target = folder ?? options.operands.at(-1) ?? '';
  if (/^\/dev\/(?:stdout|stderr|tty)$/.test(target)) return each('read', sources);
  const recursive = name !== 'install' && (name !== 'cp' || options.has('-r -R -a --recursive --archive'));
  if (name === 'mv' && target === '/dev/null') return each('delete', sources, true);
  const into = !options.has('-T') && (!!folder || sources.length > 1 || isFolder(target, shell));
  const keepsContents =
    name === 'ln' ? !options.has('-f --force') : options.has(SPARES_TARGET) || args.includes('--update=none');
  return sources.flatMap((source): Touch[] => {
    const path = into ? `${target}/${baseName(source)}` : target;
    const write: Touch = { kind: 'write', path, counterpart: source, recursive, keepsContents };
    return name === 'mv' ? [write, { kind: 'delete', path: source, counterpart: path, recursive }] : [write];
  });
}

function isFolder(file: string, { cwd, remote, trace }: Shell): boolean {
  const path = resolvePath(cwd, file);
  if (/(?:\/|(?:^|\/)\.\.?)$/.test(file) || trace.reading.folders.has(fileKey(path, remote))) return true;
  return !remote && (path === trace.world.home || path === '/tmp' || trace.world.kindOf(path) === 'folder');
}

function transfer({ name, args }: Command, shell: Shell): Touch[] {
  const options = new Options(args, name === 'scp' ? '-i -P -o -F -J -l' : RSYNC_VALUED);
  const sources = options.operands.map(located);
  const target = sources.pop();
  if (!target || (name === 'rsync' && options.has('-n --list-only'))) return [];
  const keepsContents = options.has('-b --backup --ignore-existing');
  const mirrors = options.given.some((option) => /^--del(?:ete.*)?$/.test(option.name));
  return sources.flatMap((source): Touch[] => {
    const whole = /\/\.?$/.test(source.path) || source.path === '.';
    const into = !whole && (mirrors || !!target.remote || isFolder(target.path, shell));
    const path = into ? `${target.path || '.'}/${baseName(source.path)}` : target.path;
    const touches: Touch[] = [];
    const counterpart = source.remote ? undefined : source.path;
    if (!target.remote) touches.push({ kind: 'write', path, recursive: true, counterpart, keepsContents });
    else if (!source.remote) touches.push({ kind: 'send', path: source.path, recursive: true });
    if (mirrors) touches.push({ kind: 'delete', path: `${path || '.'}/*`, recursive: true, remote: target.remote });
    return touches;
  });
}

/** Splits `host:path`. */
function located(operand: string): { path: string; remote?: Remote } {
  const colon = operand.indexOf(':');
  if (colon < 1 || operand.slice(0, colon).includes('/')) return { path: operand };
  return { path: operand.slice(colon + 1), remote: { kind: 'host', name: shown(operand.slice(0, colon)) } };
}
