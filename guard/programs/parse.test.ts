import { expect, test } from 'vitest';
import { FAMILIES, syntaxOf } from '.';
import { indexByName, parseArguments } from './parse';

function parse(line: string) {
  const [name = '', ...args] = line.split(' ');
  return parseArguments(syntaxOf(name)!, args).options;
}

test('no program is declared twice', () => {
  const names = FAMILIES.flatMap(indexByName).map(([name]) => name);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

test.each([
  ['curl -sXPOST url', '--request', 'POST'],
  ['curl --request POST url', '-X', 'POST'],
  ['curl --request=POST url', '-X', 'POST'],
  ['cut -d= -f1', '--delimiter', '='],
  ['git commit --mess Fix', '-m', 'Fix'],
  ['git -C src commit -C HEAD', '-C', 'HEAD'],
  ['mysql -psecret shop', '--password', 'secret'],
  ['mysql -p shop', '--password', undefined],
  ['sudo ls -u root', '--user', undefined],
  ['python -um pip -c limits.txt', '-c', undefined],
])('in %s, %s is %s', (line, option, expected) => {
  expect(parse(line).value(option)).toBe(expected);
});

test('subcommands, operands and leading options are kept apart', () => {
  const git = parse('git -C src --no-pager checkout -f main -- -a');
  expect([git.subcommands, git.operands, git.dashesAt]).toEqual([['checkout'], ['main', '-a'], 1]);
  expect([git.leading?.value('-C'), git.has('-C'), git.has('--force')]).toEqual(['src', false, true]);

  const docker = parse('docker compose -f dev.yml exec -u app web rm -f a');
  expect([docker.subcommands, docker.operands]).toEqual([
    ['compose', 'exec'],
    ['web', 'rm', '-f', 'a'],
  ]);
});

test('the start of a long option counts only where it fits one', () => {
  expect(parse('git push --del').has('--delete')).toBe(true);
  expect(parse('git push --for').has('--force --force-with-lease')).toBe(false);
});
