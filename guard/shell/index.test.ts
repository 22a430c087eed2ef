import { expect, test } from 'vitest';
import { LIMITS } from '../limits';
import { imaginedWorld } from '../world';
import { readCall, shown } from '.';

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
    .map(({ name, cwd, fallbackCwd, remote }) => [name, cwd, fallbackCwd, remote?.name]);
  expect(places).toEqual([
    ['b', '/work/a', undefined, undefined],
    ['c', '/work', undefined, undefined],
    ['e', '/work/d', '/work', undefined],
    ['f', '/srv', undefined, 'host'],
  ]);
});

test('it lists what happens to files', () => {
  const { effects } = read('grep x a > b; find c -name "*.o" -delete; rm "$D/e"');
  expect(effects.map(({ kind, path }) => `${kind} ${shown(path)}`)).toEqual([
    'read /work/a',
    'write /work/b',
    'delete /work/c/**/*.o',
    'delete $D/e',
  ]);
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
