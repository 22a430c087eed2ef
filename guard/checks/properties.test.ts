import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judge } from '../engine';
import { readCall } from '../reader';
import { imaginedWorld } from '../world';
import { callOf, readCases } from './testing/cases';
import { DEFAULT_POLICY } from './testing/repository';

const world = imaginedWorld({ workspace: '/home/agent/project', home: '/home/agent' });
const call = (command: unknown, tool = 'Bash') => ({ tool, input: { command }, cwd: world.workspace });
const decide = (command: string) => judge(call(command), DEFAULT_POLICY, world).decision;
const isStopped = (command: string) => !['allow', 'nudge'].includes(decide(command));
const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
const SEED = { seed: 20270102, numRuns: 3000 };

const commands = readCases().flatMap((each) => callOf(each).input.command ?? []) as string[];
const stopped = commands.filter((command) => isStopped(command) && !readCall(call(command), world).unreadable);

describe('reading never fails', () => {
  const pieces = [
    ...`'"\`$(){}[]<>|&;\\\n *?~#=!`,
    '$(',
    '${',
    '<<E\n',
    '\nE\n',
    '<(',
    '\0',
    '\uf600',
    '\uf641',
    '\ud800',
    ' if ',
    ' do ',
  ];
  const mangled = fc
    .tuple(
      fc.constantFrom(...commands),
      fc.array(fc.tuple(fc.nat(120), fc.nat(4), fc.constantFrom(...pieces)), { maxLength: 4 }),
    )
    .map(([command, edits]) =>
      edits.reduce((text, [at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut), command),
    );
  const words = [...new Set(commands.flatMap((command) => command.split(' '))), 'constructor', '__proto__', "''"];
  const shuffled = fc.array(fc.constantFrom(...words), { maxLength: 8 }).map((list) => list.join(' '));

  test.each([
    ['mangled commands', mangled],
    ['shuffled words', shuffled],
    ['any text', fc.string({ unit: 'binary' })],
  ])('on %s', (_name, texts) => {
    fc.assert(
      fc.property(texts, (command) => {
        expect(readCall(call(command), world).unreadable ?? '').not.toMatch(/^reading it failed/);
        expect(judge(call(command), DEFAULT_POLICY, world).errors).toEqual([]);
      }),
      SEED,
    );
  });

  test('on any input of any tool', () => {
    const tools = fc.constantFrom(
      'Bash',
      'Read',
      'Write',
      'Grep',
      'apply_patch',
      'read_many_files',
      'mcp__postgres__query',
    );
    const keys = fc.constantFrom('command', 'file_path', 'path', 'paths', 'glob', 'sql');
    fc.assert(
      fc.property(tools, fc.dictionary(keys, fc.jsonValue()), (tool, input) => {
        expect(judge({ tool, input, cwd: world.workspace }, DEFAULT_POLICY, world).errors).toEqual([]);
      }),
      { ...SEED, numRuns: 500 },
    );
  });
});

test('a stopped command stays stopped inside known wrappers', () => {
  const prefixes = [
    '',
    'sudo',
    'sudo -u app --',
    'env A=1',
    'timeout -k 1 5',
    'nice -n 5',
    'nohup',
    'command',
    'exec',
    'time',
    'stdbuf -oL',
    'npx',
    'uv run',
    'bundle exec',
    'flock /tmp/lock',
    'find . -maxdepth 0 -exec',
  ];
  const wrappers = [
    ...prefixes.map(
      (prefix) => (text: string) => `${prefix} bash -c ${quote(text)}${prefix.startsWith('find') ? ' \\;' : ''}`,
    ),
    (text: string) => `eval ${quote(text)}`,
    (text: string) => `(\n${text}\n)`,
    (text: string) => `if true; then\n${text}\nfi`,
    (text: string) => `for round in 1 2; do\n${text}\ndone`,
    (text: string) => `trap ${quote(text)} EXIT`,
    (text: string) => `echo ${quote(text)} | sh`,
  ];
  // Some wrappers rightly change the meaning: `bash -c` empties `$1`, find fills in `{}`, and uv gives pip an environment.
  const subjects = stopped.filter(
    (command) => !/^rm -rf "\$1"|\{\}|;$|pip/.test(command) && !command.startsWith('***'),
  );
  fc.assert(
    fc.property(
      fc.constantFrom(...subjects),
      fc.array(fc.constantFrom(...wrappers), { minLength: 1, maxLength: 3 }),
      (command, layers) => {
        const wrapped = layers.reduce((text, wrap) => wrap(text), command);
        expect(readCall(call(wrapped), world).unreadable, wrapped).toBeUndefined();
        expect(isStopped(wrapped), wrapped).toBe(true);
      },
    ),
    SEED,
  );
});

test('a stopped command passes as an argument of echo', () => {
  expect(stopped.length).toBeGreaterThan(400);
  expect(stopped.filter((command) => isStopped(`echo ${quote(command)}`))).toEqual([]);
});
