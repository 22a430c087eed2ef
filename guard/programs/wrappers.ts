// Programs whose only job is to run another, once or for each of many items.

import { readFile } from '../shell/redirects';
import type { Frame, RawCommand, Shell } from '../shell/state';
import { runForEach } from './for-each';
import type { Programs } from './program';
import { enter } from './unwrap';

export const WRAPPERS: Programs = {
  'sudo|doas': {
    options: `-u|--user= -g|--group= -h|--host= -p|--prompt= -C|--close-from= -D|--chdir= -R|--chroot= -T|--command-timeout=
      -U|--other-user= -r|--role= -t|--type= -l|--list -v|--validate -e|--edit -V|--version`,
    wraps: { folder: '--chdir', inert: '--list --validate --edit --version', stdin: true },
  },
  'su|runuser': {
    options: '-u|--user= -g|--group= -G|--supp-group= -s|--shell= -c|--command=',
    wraps: { script: '--command', afterDashes: true, stdin: true },
  },
  'gosu|su-exec|chroot|taskset|chrt|setarch|faketime': { wraps: { operands: 1 } },
  env: {
    options: '-i|--ignore-environment -u|--unset= -C|--chdir= -S|--split-string=',
    wraps: { folder: '--chdir', script: '--split-string' },
  },
  'nohup|setsid|unbuffer|chronic|busybox|toybox|fakeroot|pkexec|eatmydata|caffeinate': { wraps: {} },
  'cross-env|shx|torsocks|proxychains': { wraps: {} },
  'at|batch': { wraps: { afterDashes: true, stdin: true } },
  time: { options: '-f|--format= -o|--output=', wraps: {} },
  'timeout|gtimeout': { options: '-s|--signal= -k|--kill-after=', wraps: { operands: 1 } },
  nice: { options: '-n|--adjustment=', wraps: {} },
  ionice: { options: '-c|--class= -n|--classdata=', wraps: {} },
  stdbuf: { options: '-i|--input= -o|--output= -e|--error=', wraps: {} },
  'strace|ltrace': { options: '-e= -o|--output= -p= -s= -u=', wraps: {} },
  'xvfb-run': { options: '-s|--server-args= -n|--server-num= -e|--error-file= -f|--auth-file=', wraps: {} },
  'systemd-run': { options: '-u|--unit= -p|--property= --uid=', wraps: {} },
  sshpass: { options: '-p= -f= -d=', wraps: {} },
  flock: {
    options: '-w|--timeout= -E|--conflict-exit-code= -c|--command=',
    wraps: { operands: 1, script: '--command' },
  },
  watch: { options: '-n|--interval=', wraps: { joins: true } },
  script: { options: '-c|--command=', wraps: { script: '--command', afterDashes: true } },
  'nix-shell': { options: '--run= --command=', wraps: { script: '--run --command', afterDashes: true } },
  tmux: {
    subcommands: {
      'new|new-session|new-window|split-window': {
        options: '-s= -n= -t= -c= -x= -y=',
        wraps: { folder: '-c', joins: true },
      },
    },
  },
  screen: { options: '-S= -c= -t=', wraps: { inert: '-r -x -X -ls' } },

  'devbox|foreman|honcho': { options: '-C|--directory= -e|--env|--environment=', subcommands: { run: { wraps: {} } } },
  'bundle|bundler': { subcommands: { exec: { wraps: {} } } },
  direnv: { subcommands: { exec: { wraps: { operands: 1 } } } },
  'aws-vault': { subcommands: { exec: { wraps: { afterDashes: true } } } },
  'doppler|op|infisical|dotenvx': { subcommands: { run: { wraps: { afterDashes: true } } } },
  'dotenv|dotenv-cli|env-cmd': { options: '-e= -f= -v= -c=', wraps: {} },

  xargs: {
    options: '-I= -i|--replace -n|--max-args= -P|--max-procs= -d|--delimiter= -a|--arg-file= -L= -s|--max-chars= -E=',
    optionsEndAfter: 1,
    runs: readXargs,
  },
  parallel: { options: '-j|--jobs= -n= -N= -a=', optionsEndAfter: 1, runs: readParallel },
  concurrently: { options: '-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success=', runs: readConcurrently },
};

function readXargs(command: RawCommand, shell: Shell, frame: Frame): boolean {
  const { options } = command;
  const argv = options.operands.length > 0 ? options.operands : ['echo'];
  const placeholder = options.value('-I --replace') ?? (options.has('--replace') ? '{}' : undefined);
  const file = options.value('--arg-file');
  const input = file === undefined ? frame.stdin : readFile(file, shell, frame);
  const items = input?.split(placeholder ? '\n' : /\s+/).filter(Boolean) ?? [];
  runForEach(argv, placeholder, items, shell, enter(command, shell, { ...frame, stdin: undefined }));
  return true;
}

function readParallel(command: RawCommand, shell: Shell, frame: Frame): boolean {
  const { operands } = command.options;
  const split = operands.includes(':::') ? operands.indexOf(':::') : operands.length;
  const items = split < operands.length ? operands.slice(split + 1) : (frame.stdin?.split('\n').filter(Boolean) ?? []);
  const line = operands.slice(0, split).join(' ');
  const script = line.includes('{}') ? line : `${line} {}`;
  runForEach(['sh', '-c', script], '{}', items, shell, enter(command, shell, { ...frame, stdin: undefined }));
  return true;
}

function readConcurrently(command: RawCommand, shell: Shell, frame: Frame): boolean {
  const inner = enter(command, shell, frame);
  for (const script of command.options.operands) shell.trace.read.script(script, { ...shell }, inner);
  return true;
}
