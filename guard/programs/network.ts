// Programs that talk to another machine, and those that handle keys.

import type { Remote } from '../reader/reading';
import type { Touch } from '../shell/effects';
import { baseName } from '../shell/paths';
import type { RawCommand, Shell } from '../shell/state';
import { shown } from '../shell/unknown';
import {
  netcatDestinations,
  rsyncDestinations,
  scpDestinations,
  sshDestinations,
  webDestinations,
} from './destinations';
import type { Programs } from './program';
import { each, isFolder } from './touches';

export const NETWORK: Programs = {
  curl: {
    options: `-o|--output= -O|--remote-name --output-dir= -d|--data= --data-binary= --data-raw= --data-urlencode= --json=
      -F|--form= -T|--upload-file= -H|--header= -X|--request= -u|--user= -A|--user-agent= -e|--referer= -m|--max-time=
      -w|--write-out= -b|--cookie= -c|--cookie-jar= -x|--proxy= -k|--insecure -D|--dump-header= -E|--cert=
      -K|--config=`,
    effects: curlEffects,
    connects: webDestinations,
    does: { 'skip-tls-checks': ['... https://(?!localhost|127\\.).* --insecure'] },
  },
  wget: {
    options: `-O|--output-document= -P|--directory-prefix= -o|--output-file= -a|--append-output= -i|--input-file=
      --post-file= --post-data= --header= --referer=`,
    effects: wgetEffects,
    connects: webDestinations,
    does: { 'skip-tls-checks': ['--no-check-certificate'] },
  },
  ssh: {
    options: '-B= -b= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -p= -Q= -R= -S= -W= -w=',
    wraps: { operands: 1, joins: true, inert: '-G -N -V', stdin: true, remote: 'host' },
    connects: sshDestinations,
  },
  scp: { options: '-i= -P= -o= -F= -J= -l=', effects: transfer, connects: scpDestinations },
  rsync: {
    options: '-e|--rsh= --exclude= --include= -f|--filter= --exclude-from= --files-from= -n|--dry-run -b|--backup',
    effects: (command, shell) => (command.options.has('--dry-run --list-only') ? [] : transfer(command, shell)),
    connects: rsyncDestinations,
  },
  'nc|ncat|netcat|telnet': { options: '-i= -p= -q= -s= -w= -x= -X=', connects: netcatDestinations },
  openssl: { options: '-in= -out= -keyout=', effects: opensslEffects },
  gpg: {
    options: '-o|--output=',
    does: { 'print-credential': ['--export-secret-keys|--export-secret-key !--output'] },
  },
  security: { does: { 'print-credential': ['find-(generic|internet)-password -w|-g'] } },
  vault: { does: { 'print-credential': ['kv get'] } },
};

function curlEffects(command: RawCommand, shell: Shell): Touch[] {
  const { options } = command;
  const attached = options.values('--data --data-binary --data-urlencode --json --form');
  const sent = attached.flatMap((value) => /^(?:[\w-]+=?)?[@<]([^;]+)/.exec(value)?.[1] ?? []);
  const saved = [...options.values('--output'), ...(options.has('--remote-name') ? urlNames(command) : [])];
  return [...each('send', [...sent, ...options.values('--upload-file')]), ...download(saved, command, shell)];
}

function wgetEffects(command: RawCommand, shell: Shell): Touch[] {
  const { options } = command;
  const folder = options.value('--directory-prefix') ?? '.';
  const named = options.values('--output-document');
  const saved = named.length > 0 ? named : urlNames(command).map((name) => `${folder}/${name}`);
  return [...each('send', options.values('--post-file')), ...download(saved, command, shell)];
}

function opensslEffects({ args, options }: RawCommand): Touch[] {
  const printsKey =
    /^(?:rsa|ec|pkey|base64|enc)$/.test(args[0] ?? '') && !args.some((arg) => /^-(?:pub|no)?out$/.test(arg));
  return printsKey ? each('read', options.values('-in')) : each('write', options.values('-out -keyout'));
}

function urlNames({ options }: RawCommand): string[] {
  return options.operands.filter((operand) => operand.includes('/')).map((url) => baseName(url.split('?')[0] ?? ''));
}

function download(files: string[], command: RawCommand, shell: Shell): Touch[] {
  const saved = files.filter((file) => file !== '/dev/null');
  return each('write', saved).map((touch) => ({ ...touch, text: shell.trace.outputOf(command) }));
}

function transfer({ options }: RawCommand, shell: Shell): Touch[] {
  const sources = options.operands.map(located);
  const target = sources.pop();
  if (!target) return [];
  const keepsContents = options.has('--backup --ignore-existing');
  const mirrors = options.given.some(({ names }) => names.some((name) => /^--del(?:ete.*)?$/.test(name)));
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
