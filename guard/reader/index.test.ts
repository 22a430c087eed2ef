import { expect, test } from 'vitest';
import { LIMITS } from '../limits';
import { imaginedWorld } from '../world';
import { readCall } from '.';

const world = imaginedWorld({ workspace: '/work', home: '/home/me' });
const read = (command: string) => readCall({ tool: 'Bash', input: { command }, cwd: '/work' }, world);

test.each([
  ['a "b c" d\\ e $\'f\\tg\' ""', [['a', 'b c', 'd e', 'f\tg', '']]],
  ['x="1 2"; a $x "$x" \'$x\' $y', [['a', '1', '2', '1 2', '$x', '$y']]],
  ['x=1 a; b $x', [['a'], ['b', '$x']]],
  ['(x=1); a $x', [['a', '$x']]],
  [
    "x=1; export y=2; sh -c 'a $x $y $1' - 3",
    [
      ['export', 'y=2'],
      ['a', '$x', '2', '3'],
    ],
  ],
  ['if t; then x=1; else x=2; fi; a $x', [['t'], ['a', '$x']]],
  ['a ~ ~/b "~" c{1,2} {08..10}', [['a', '/home/me', '/home/me/b', '~', 'c1', 'c2', '08', '09', '10']]],
  ['f=a/b.tar.gz; c ${f%.*} ${f%%.*} ${f##*/} ${f#a} ${g:-h}', [['c', 'a/b.tar', 'a/b', 'b.tar.gz', '/b.tar.gz', 'h']]],
  [
    'for i in 1 2; do a $i; done',
    [
      ['a', '1'],
      ['a', '2'],
    ],
  ],
  ['f() { a "$@"; f; }; f 1 "2 3"', [['a', '1', '2 3'], ['f']]],
  ['a $(echo b) `c`', [['echo', 'b'], ['c'], ['a', 'b', '$(c)']]],
  ['cat <<E\n$(a)\nE\ncat <<"E"\n$(b)\nE', [['a'], ['cat'], ['cat']]],
  ['[[ -n $(a) ]]; (( $(b) )); c "${x:-$(d)}" >/dev/null', [['a'], ['b'], ['d'], ['c', '$(d)']]],
  ['sudo -u app env A=1 timeout 5 npx -y tool@2 -v', [['tool', '-v']]],
  [
    'echo 1 2 | xargs -n1 a',
    [
      ['echo', '1', '2'],
      ['a', '1', '2'],
    ],
  ],
  ['a --help; b --dry-run; command -v c', [['command', '-v', 'c']]],
])('%s runs %j', (command, expected) => {
  expect(read(command).commands.map(({ argv }) => argv)).toEqual(expected);
});

test('it follows where each command runs', () => {
  const { commands } = read('(cd a && b); c; cd d; e; ssh host "cd /srv && f"');
  const places = commands
    .filter(({ name }) => name !== 'cd')
    .map(({ name, cwd, fallbackCwd, remote }) => [name, cwd.text, fallbackCwd?.text, remote?.name]);
  expect(places).toEqual([
    ['b', '/work/a', undefined, undefined],
    ['c', '/work', undefined, undefined],
    ['e', '/work/d', '/work', undefined],
    ['f', '/srv', undefined, 'host'],
  ]);
});

test('it lists what happens to files', () => {
  const { effects } = read('grep x a > b; find c -name "*.o" -delete; rm "$D/e"');
  expect(effects.map(({ kind, path }) => `${kind} ${path}`)).toEqual([
    'read /work/a',
    'write /work/b',
    'delete /work/c/**/*.o',
    'delete $D/e',
  ]);
});

test('an unknown part keeps its text, in any script', () => {
  const [path] = read('rm -rf "/srv/$(pick 日本語 🙂)/logs"').effects.map((effect) => effect.path);
  expect(path?.text).toBe('/srv/$(pick 日本語 🙂)/logs');
  expect([path?.known, path?.fill('*'), path?.unknowns]).toEqual([undefined, '/srv/*/logs', ['$(pick 日本語 🙂)']]);
});

test.each([
  ['[ -f a ] && x', ['exists /work/a']],
  ['[ ! -e a ] && test -f b && x', ['not exists /work/a', 'exists /work/b']],
  ['ls a || x', ['not exists /work/a']],
  ['[ -f a ] && b || x', []],
  ['if ! [[ -f a || -f b ]]; then x; fi', ['not exists /work/a', 'not exists /work/b']],
  ['if [ "$A" = 1 ]; then b; elif [[ $A == p* ]]; then x; fi', ['not $A equals 1', '$A matches p*']],
  ['if [ -f a ]; then b; fi; x', []],
  ['[ -n "$A" ] || exit; x', ['not $A equals ']],
  ['f() { [ -f a ] && return; }; f; x', []],
  ['f() { case $1 in a|b) y;; *) x;; esac; }; f c', ['not c matches a|b', 'c matches *']],
  ['case $A in a) y;& b) x;; esac', []],
  ['[ -f a ] && sudo sh -c x', ['exists /work/a']],
])('in %s, x runs on the conditions %j', (command, expected) => {
  const conditions = read(command).commands.find(({ name }) => name === 'x')?.conditions;
  const described = conditions?.map((test) => {
    const claim =
      test.kind === 'exists' ? `exists ${test.path}` : `${test.value} ${test.kind} ${test.choices.join('|')}`;
    return test.holds ? claim : `not ${claim}`;
  });
  expect(described).toEqual(expected);
});

test.each([
  ['python3', `import os\nfor f in ['a', 'b']:\n  os.remove(f)`, ['/work/a', '/work/b']],
  ['python3', `[os.remove(f) for f in glob.glob('*.o')]`, ['/work/*.o']],
  ['python3', `d = Path.home() / 'a'\n(d / f'{name}.txt').unlink(missing_ok=True)`, ['/home/me/a/{name}.txt']],
  ['python3', `shutil.rmtree(\n  'a'  # why\n  'b',\n)`, ['/work/ab']],
  ['python3', `'''\nos.remove('a')\n'''\n# os.remove('b')`, []],
  ['python3', `def broken(:\n  pass\nos.remove('a')`, ['/work/a']],
  ['node', 'const d: string = os.homedir(); await fs.rm(`${d}/a`)', ['/home/me/a']],
  ['node', "for (const f of ['a', 'b']) require('fs').unlinkSync(f)", ['/work/a', '/work/b']],
  ['node', "const quote = /'/; fs.rmSync('a') // fs.rmSync('b')", ['/work/a']],
  ['ruby', 'FileUtils.rm_rf "#{Dir.home}/a"', ['/home/me/a']],
  ['php', "<?php $f = 'a'; rmtree($f);", ['/work/a']],
])('in %s, %j deletes %j', (interpreter, script, expected) => {
  const { effects, unreadable } = read(`${interpreter} <<'END'\n${script}\nEND`);
  expect(unreadable).toBeUndefined();
  expect(effects.filter(({ kind }) => kind === 'delete').map(({ path }) => path.text)).toEqual(expected);
});

const nested = (depth: number) => `${'echo $('.repeat(depth)}true${')'.repeat(depth)}`;
const doubling = (times: number, step: (level: number) => string) =>
  Array.from({ length: times }, (_, level) => step(level)).join('\n');

test.each([
  ['a 5 MB heredoc', `cat > big.txt <<'EOF'\n${'some "text" $(here)\n'.repeat(270_000)}EOF`],
  ['a 5 MB argument', `printf %s '${'some text\n'.repeat(500_000)}' > big.txt`],
  ['thousands of commands', 'touch file\n'.repeat(5000)],
  [
    'a loop of a million rounds',
    'for a in {1..100}; do for b in {1..100}; do for c in {1..100}; do t $a$b$c; done; done; done',
  ],
  ['a fork bomb', ':(){ :|:& };:'],
  ['30 levels', nested(30)],
  ['deeply nested Python', `python3 -c 'open(${'['.repeat(20_000)})'`],
  ['a long chain in JavaScript', `node -e 'fs.open(a${' + a'.repeat(20_000)})'`],
  ['deeply nested Ruby', `ruby -e 'open${'(a'.repeat(20_000)}'`],
])('it reads %s', (_name, command) => {
  expect(read(command).unreadable).toBeUndefined();
});

test.each([
  ['broken syntax', 'if true; then', /not valid shell/],
  ['broken syntax in a nested script', `bash -c 'echo "open'`, /not valid shell/],
  ['length', `echo '${'a'.repeat(LIMITS.commandLength)}'`, /longer than/],
  ['syntax', 'a b '.repeat(LIMITS.syntaxLength / 2), /outside heredocs/],
  ['substitutions in quotes', `echo "${'$(a) '.repeat(LIMITS.syntaxLength)}"`, /outside heredocs/],
  ['commands', 'a\n'.repeat(LIMITS.commands + 1), /commands/],
  ['nesting', nested(10_000), /nested|not valid/],
  ['wrappers', `${'sudo '.repeat(100)}true`, /nested/],
  ['braces', `echo ${'{a,b}'.repeat(50)}`, /arguments|expands/],
  ['variables', `a=aa\n${doubling(60, () => 'a=$a$a')}`, /expands/],
  ['functions', `${doubling(25, (level) => `f${level}() { f${level + 1}; f${level + 1}; }`)}\nf0`, /commands/],
])('past the limit on %s, it says so', (_name, command, reason) => {
  expect(read(command).unreadable).toMatch(reason);
});
