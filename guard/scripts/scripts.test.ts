import { afterAll, describe, expect, test } from 'vitest';
import { busyRepository } from '../checks/testing/repository';
import { compilePolicy } from '../engine';
import { SCRIPT_LIMITS } from '../limits';
import { hostsNamedIn } from '../network/named-hosts';

const repository = busyRepository();
afterAll(repository.remove);
const { write, judge } = repository;

/** The decision, and the file and line that the first finding names. */
function outcome(command: string, policy?: ReturnType<typeof compilePolicy>) {
  const { decision, hits, errors } = judge(command, policy);
  expect(errors).toEqual([]);
  return [decision, /^\S+:\d+/.exec(hits[0]?.findings[0]?.detail ?? '')?.[0]].filter(Boolean).join(' ');
}

function table(name: string, files: Record<string, string>, rows: Record<string, string>) {
  describe(name, () => {
    test.each(Object.entries(rows))('%s: %s', (command, expected) => {
      for (const [file, text] of Object.entries(files)) write(file, text);
      expect(outcome(command)).toBe(expected);
    });
  });
}

table(
  'shell scripts',
  {
    'bin/clean.sh': '#!/bin/sh\ncd "$(dirname "$0")/.."\nrm -rf build ../uploads\n',
    'bin/lib.sh': 'say() { echo "$1"; }\nwipe() {\n  dropdb shop\n}\n',
    'bin/db.sh': `. "$(cd "$(dirname "$BASH_SOURCE")" && pwd)/lib.sh"\ncase "$1" in\n status) say up ;;\n drop|w*) wipe ;;\n *) exit 1 ;;\nesac\n`,
    'bin/early.sh':
      'usage() { echo no; exit 1; }\n[ $# -eq 0 ] && usage\nif [ "$1" = list ]; then ls; exit; fi\ndropdb shop\n',
    'bin/flags.sh':
      'DROP=false\nwhile [[ $# -gt 0 ]]; do\n case $1 in --drop) DROP=true; shift;; *) shift;; esac\ndone\nif $DROP; then dropdb shop; fi\n',
    'bin/opts.sh':
      'd=0\nwhile getopts "de:" o; do case $o in d) d=1;; esac; done\nshift $((OPTIND-1))\n[ $d = 0 ] || dropdb shop\nrm -rf "$1"\n',
    'bin/switch.sh': 'if [ "$RESET" = 1 ]; then dropdb shop; fi\n',
    'bin/maybe.sh': 'if grep -q x notes; then\n rm -rf ~/Documents\nfi\n',
    'bin/confirm.sh': 'read a\n[ "$a" = y ] || exit\nrm -rf ~/Documents\n',
    'bin/echoed.sh': 'a=$(grep -q x notes && echo yes || echo no)\nif [ "$a" = no ]; then dropdb shop; fi\n',
    'bin/unset.sh': 'rm -rf "$STAGE"/*\n',
    'bin/own.sh': 'out=$(node where.js)\nrm -rf "$out"\n',
    'bin/empty.sh': 'out=$(node where.js)\nrm -rf "$out"/*\n',
    'bin/list.sh': 'xargs rm -rf < paths.txt\n',
    'bin/tests.sh': `want() { [ "$1" = a -o "$1" = b ]; }
if want "$1" || [[ $1 =~ ^(c|d)$ ]] || (( $# > 1 )); then dropdb shop; fi
case $1 in ls) exec ls;; esac
i=0; ((i++))
[ $i -eq 0 ] || dropdb shop`,
    'bin/broken.sh': 'if then fi ((\n',
    'bin/self.sh': 'sh bin/self.sh\nsh bin/self.sh "$1"x\n',
    'bin/stop.sh': 'exit 0\n',
  },
  {
    './bin/clean.sh': 'block bin/clean.sh:3',
    'cd bin && sudo bash -e clean.sh': 'block bin/clean.sh:3',
    'bash -n bin/clean.sh': 'allow',
    'cat bin/clean.sh': 'allow',
    'ssh box ./bin/clean.sh': 'allow',
    'bin/db.sh status': 'allow',
    'bin/db.sh': 'allow',
    'bin/db.sh drop': 'ask bin/lib.sh:3',
    'bin/db.sh wipe': 'ask bin/lib.sh:3',
    'bin/db.sh "$ACTION"': 'ask bin/lib.sh:3',
    'source bin/lib.sh': 'allow',
    'source bin/lib.sh; wipe': 'ask bin/lib.sh:3',
    'bin/early.sh': 'allow',
    'bin/early.sh list': 'allow',
    'bin/early.sh go': 'ask bin/early.sh:4',
    'bin/flags.sh -v x': 'allow',
    'bin/flags.sh -v --drop': 'ask bin/flags.sh:5',
    'bin/opts.sh -e d build': 'allow',
    'bin/opts.sh -d build': 'ask bin/opts.sh:4',
    'bin/opts.sh -e x ~/Documents': 'block bin/opts.sh:5',
    'bin/switch.sh': 'allow',
    'RESET=1 bin/switch.sh': 'ask bin/switch.sh:1',
    'bin/maybe.sh': 'ask bin/maybe.sh:2',
    'bin/maybe.sh; rm -rf ~/Documents': 'block',
    'bin/confirm.sh': 'ask bin/confirm.sh:3',
    'bin/echoed.sh': 'ask bin/echoed.sh:2',
    'bin/unset.sh': 'ask bin/unset.sh:1',
    'STAGE=build bin/unset.sh': 'allow',
    'bin/own.sh': 'allow',
    'bin/empty.sh': 'ask bin/empty.sh:2',
    'bin/list.sh': 'ask bin/list.sh:1',
    'bin/tests.sh ls': 'allow',
    'bin/tests.sh b': 'ask bin/tests.sh:2',
    'bin/tests.sh d': 'ask bin/tests.sh:2',
    'bin/tests.sh ls x': 'ask bin/tests.sh:2',
    'bin/tests.sh x': 'ask bin/tests.sh:5',
    'sh bin/broken.sh': 'allow',
    'sh bin/missing.sh': 'allow',
    'sh bin/self.sh': 'allow',
    '. bin/stop.sh; rm -rf ~': 'block',
  },
);

const scripts = {
  prebuild: 'rm -rf dist',
  build: 'tsc',
  fresh: 'docker compose down -v && docker compose up -d',
  preseed: 'prisma migrate reset --force',
  seed: 'node seed.js',
  clean: 'rm -rf',
  all: 'run-s build fresh',
  again: 'npm run again && yarn fresh',
};
table(
  'package scripts',
  {
    'package.json': JSON.stringify({ scripts }, null, 2),
    'apps/api/package.json': '{"name": "@shop/api", "scripts": {"build": "dropdb shop", "postinstall": "dropdb shop"}}',
  },
  {
    'npm run build': 'allow',
    'npm install': 'allow',
    'npm run fresh': 'ask package.json:5',
    'npm run fresh --dry-run': 'ask package.json:5',
    'npm run fresh --help': 'allow',
    'cd src && pnpm fresh': 'ask package.json:5',
    'bun run seed': 'ask package.json:6',
    'yarn seed': 'ask package.json:6',
    'npm run seed --ignore-scripts': 'allow',
    'node --run seed': 'allow',
    'node --run fresh': 'ask package.json:5',
    'npm run clean -- dist': 'allow',
    'npm run clean -- ~/Documents': 'block package.json:8',
    'pnpm clean ~/Documents': 'block package.json:8',
    'npm run all': 'ask package.json:5',
    'npm run again': 'ask package.json:5',
    'npm --prefix apps/api run build': 'ask apps/api/package.json:1',
    'npm run build -w apps/api': 'ask apps/api/package.json:1',
    'pnpm --filter api build': 'ask apps/api/package.json:1',
    'pnpm --filter web build': 'allow',
    'pnpm -r build': 'ask apps/api/package.json:1',
    'yarn workspace @shop/api build': 'ask apps/api/package.json:1',
    'cd apps/api && npm ci': 'ask apps/api/package.json:1',
  },
);

table(
  'Makefiles',
  {
    Makefile: `OUT ?= build
include db.mk
all: ; @echo built
reseed: wipe
\tnode seed.js
clean:
\t-@$(RM) -r $(OUT) \\
\t  dist
typo:
\trm -rf $(OUTT)/*
deploy:
ifeq ($(ENV),fresh)
\t$(MAKE) wipe
else
\techo kept
endif
drop-%:
\tdropdb $*
steps:
\tcd ..
\trm -rf Documents
src:
\tdropdb shop
`,
    'db.mk': '.DEFAULT_GOAL := all\nwipe:\n\tpsql shop -c "DROP SCHEMA public CASCADE"\n',
  },
  {
    make: 'allow',
    'make -j 4 reseed': 'ask db.mk:3',
    'make -n reseed': 'allow',
    'cd src; make -C .. reseed': 'ask db.mk:3',
    'make clean': 'allow',
    'make clean OUT=$HOME': 'block Makefile:7',
    'OUT=~/Documents make clean': 'block Makefile:7',
    'make typo': 'ask Makefile:10',
    'make deploy': 'allow',
    'make deploy ENV=fresh': 'ask db.mk:3',
    'make drop-shop': 'ask Makefile:18',
    'make steps': 'allow',
    'make src': 'allow',
  },
);

table(
  'justfiles',
  {
    justfile: `out := "build"
alias w := wipe
list:
  @just --list
wipe name='shop':
  dropdb {{name}}
clean dir=out:
  rm -rf {{ dir }}
fresh: clean (wipe "shop")
db action:
  #!/usr/bin/env bash
  if [ {{action}} = drop ]; then
    dropdb shop
  fi
`,
  },
  {
    just: 'allow',
    'just w': 'ask justfile:6',
    'just --dry-run wipe': 'allow',
    'just clean': 'allow',
    'just clean ~/Documents': 'block justfile:8',
    'just out=/srv clean': 'block justfile:8',
    'cd src && just fresh': 'ask justfile:6',
    'just db status': 'allow',
    'just db drop': 'ask justfile:13',
  },
);

table(
  'Python and JavaScript files',
  {
    'tools/db.py': `#!/usr/bin/env python3
import subprocess, sys
def sh(line):
    subprocess.run(line, shell=True)
def unused():
    sh("rm -rf /")
def main():
    print(open(".env").read().count("="))
    if sys.argv[1] == "drop":
        sh("dropdb shop")
if __name__ == "__main__":
    main()
`,
    'tools/seed.py':
      'import psycopg\np.add_argument("--reset", action="store_true")\nif args.reset:\n    cur.execute("DROP TABLE users")\n',
    'tools/clean.js': `const fs = require('fs');
fs.rmSync(path.join(__dirname, '..', 'dist'), { recursive: true });
const wipe = () => fs.rmSync(path.join(__dirname, '../../Documents'), { recursive: true });
if (process.argv.includes('--all')) wipe();
`,
    'cli.js': `const pg = require('pg');
exports.down = () => db.query('DROP TABLE users');
switch (process.argv[2]) {
  case 'list': break;
  case 'drop': case 'wipe': db.query('DROP TABLE users'); break;
}`,
    'server.js': "const pg = require('pg');\napp.post('/reset', async () => { await db.query('TRUNCATE users'); });\n",
  },
  {
    'python3 tools/db.py status': 'allow',
    'python3 -u tools/db.py drop': 'ask tools/db.py:4',
    'tools/db.py drop': 'ask tools/db.py:4',
    'python tools/seed.py': 'allow',
    'python tools/seed.py --reset': 'ask tools/seed.py:4',
    'node tools/clean.js': 'allow',
    'node tools/clean.js --all': 'ask tools/clean.js:3',
    'node --check tools/clean.js --all': 'allow',
    'node cli.js': 'allow',
    'node cli.js list': 'allow',
    'node cli.js drop': 'ask cli.js:5',
    'uv run tools/db.py drop': 'ask tools/db.py:4',
    'node server.js': 'allow',
  },
);

test('a nudge is about what the agent typed', () => {
  const policy = compilePolicy({ extends: ['recommended'], rules: [] });
  write('open.sh', 'chmod 777 build\n');
  expect(outcome('sh open.sh', policy)).toBe('allow');
  expect(outcome('sh open.sh; chmod 777 build', policy)).toBe('nudge');
});

test('a rule about a command matches inside a script, and its hit changes with the script', () => {
  const rule = { id: 'ship', action: 'ask', tool: 'Bash', match: 'commands', any: ['^shipit\\b'] };
  const policy = compilePolicy({ rules: [rule] });
  write('outer.sh', 'sh inner.sh\n');
  write('inner.sh', 'echo\nshipit now\n');
  expect(outcome('sh outer.sh', policy)).toBe('ask inner.sh:2');
  const digest = () => judge('sh outer.sh', policy).hits[0]?.scripts;
  const before = digest();
  expect(digest()).toBe(before);
  write('inner.sh', 'echo\nshipit all\n');
  expect(digest()).not.toBe(before);
});

test('only the hosts that a script surely reaches are named', () => {
  write('fetch.sh', 'curl https://sure.test\n[ -f cache ] || curl https://maybe.test\n');
  const call = { tool: 'Bash', input: { command: 'sh fetch.sh' }, cwd: repository.workspace };
  expect(hostsNamedIn(call, repository.world).map(({ host }) => host)).toEqual(['sure.test']);
});

test('at ten times each limit, the script is passed over and the rest of the call is still judged', () => {
  const times = (count: number, line: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => line(index));
  write('long.sh', 'echo line\n'.repeat(SCRIPT_LIMITS.fileLength));
  write('busy.sh', `${times(30, (n) => `f${n}() { f${n + 1}; f${n + 1}; }`).join('\n')}\nf0\n`);
  write('many.sh', times(SCRIPT_LIMITS.files * 10, (n) => `sh many/${n}.sh`).join('\n'));
  for (let n = 0; n < SCRIPT_LIMITS.files * 10; n++) write(`many/${n}.sh`, `sh many/${n + 1}.sh\n`);
  write('big.mk', `${times(60, (n) => `V${n} = $(V${n + 1}) $(V${n + 1})`).join('\n')}\nall:\n\techo $(V0)\n`);
  for (const command of ['sh long.sh', 'sh busy.sh', 'sh many.sh', 'sh many/0.sh', 'make -f big.mk']) {
    expect(outcome(command)).toBe('allow');
    expect(outcome(`${command}; rm -rf ~`)).toBe('block');
  }
});
