import { expect, test } from 'vitest';
import { compilePolicy, judge } from '../engine';
import { EXAMPLE_WORLD } from '../rules/examples';
import { expandRules } from '../rules/expand';
import { findFaults } from '../rules/faults';
import type { Rule } from '../rules/schemas';
import type { ToolCall } from '../types';
import { imaginedWorld } from '../world';
import { exceptionsFor, type Mistake } from './exception';
import { ruleFromCall } from './rule-from-call';
import { ran } from './testing/calls';

const world = imaginedWorld({ home: '/data/ann', workspace: '/data/ann/work/shop' });
const bash = (command: string) => ({ ...ran(command), cwd: world.workspace });

/** Makes the exceptions as the editor would, and returns which rules then fire on a call. */
function excepting(call: ToolCall, ruleId: string, own: Rule[] = [], more: Partial<Mistake> = {}) {
  const packs = ['recommended', 'tool-installs'];
  const answer = exceptionsFor({ call, world, ruleId, ...more }, expandRules({ extends: packs, rules: own }));
  if ('refusal' in answer) throw new Error(answer.refusal);
  const rules = answer.exceptions.map(({ ruleId: id, unless, example }) => ({
    ...(own.find((rule) => rule.id === id) ?? { id }),
    unless,
    examples: { should_not_fire: example ? [example] : [] },
  }));
  expect(findFaults({ extends: packs, rules })).toEqual([]);
  const policy = compilePolicy({ extends: packs, rules });
  const fired = (next: string | ToolCall) =>
    judge(typeof next === 'string' ? bash(next) : next, policy, world).hits.map((hit) => hit.ruleId);
  expect(fired(call)).not.toContain(ruleId);
  return { ...answer, fired };
}

test('a built-in check lets that one path through, and no other', () => {
  const { fired } = excepting(bash('rm -rf /srv/cache.d && ls'), 'recursive-delete');
  for (const near of [
    'rm -rf /srv/cacheXd',
    'rm -rf /srv',
    'rm -rf /srv/cache.d /srv/data',
    'rm -rf /srv/cache.d; rm -rf ~',
  ]) {
    expect(fired(near), near).toContain('recursive-delete');
  }
});

test('a path beside the checkout passes both where it was and as an example', () => {
  expect(excepting(bash('rm -rf ../old-copy'), 'recursive-delete').fired('rm -rf ../other')).toContain(
    'recursive-delete',
  );
});

test('a file tool gets an exception, without an example', () => {
  const read = (name: string) => ({
    tool: 'Read',
    input: { file_path: `${world.workspace}/${name}` },
    cwd: world.workspace,
  });
  const { fired, exceptions } = excepting(read('demo/.env'), 'secret-read');
  expect(exceptions[0]?.example).toBeUndefined();
  expect(fired(read('.env'))).toContain('secret-read');
});

test("an exception to a file rule names the path from the workspace, and so holds in the next session's too", () => {
  const call = { tool: 'Write', input: { file_path: `${world.workspace}/db/1.sql` }, cwd: world.workspace };
  const { exceptions } = excepting(call, 'db', [{ id: 'db', action: 'deny', field: 'file_path', any: ['^db/'] }]);
  expect(exceptions).toEqual([{ ruleId: 'db', unless: ['^db/1\\.sql$'], example: 'db/1.sql' }]);
});

test('only the commands at fault are named, and every rule that stops the call gives way', () => {
  const rules: Rule[] = [
    { id: 'one', action: 'deny', match: 'commands', any: ['^ship'] },
    { id: 'two', action: 'block', any: ['docs'], norm: true },
  ];
  const { exceptions, fired } = excepting(bash('echo shipping\nsudo ship "docs (v2)"'), 'one', rules);
  expect(exceptions.map(({ unless }) => unless)).toEqual([
    ['^ship docs \\(v2\\)$'],
    ['^echo shipping sudo ship "docs \\(v2\\)"$'],
  ]);
  expect(fired('ship "docs (v2)"; ship app')).toEqual(['two', 'one']);
});

test('a masked secret stands for one word, and never for another command', () => {
  const { fired } = excepting(bash('ship --token [redacted]'), 'one', [{ id: 'one', action: 'deny', any: ['ship'] }]);
  expect(fired('ship --token abc123')).toEqual([]);
  for (const more of [';ship', ' --all', '$(ship)']) expect(fired(`ship --token a${more}`)).toEqual(['one']);
});

test('what a check found in a repository that is now out of sight is excepted too', () => {
  const { exceptions } = excepting(bash('git push'), 'push-protected', [], { subjects: ['git push'] });
  expect(exceptions).toEqual([{ ruleId: 'push-protected', unless: ['^git push$'], example: 'git push' }]);
});

test.for<[string, ToolCall, string, RegExp]>([
  ["a pack's own example", bash('rm -rf ~'), 'recursive-delete', /examples that recursive-delete exists for/],
  ["a rule's own example", bash('cd x; ship  app'), 'one', /exists for: ship app/],
  ['a call cut short', { ...bash('ship it…'), truncated: true } as ToolCall, 'one', /Only the start/],
  ['a whole tool', { tool: 'WebSearch', input: { query: 'a' }, cwd: '/' }, 'tool', /nothing that sets this call apart/],
  ['a call that passes', bash('ls'), 'one', /already lets/],
  ['a rule that is gone', bash('ls'), 'gone', /no longer in force/],
])('refuses %s', ([, call, ruleId, reason]) => {
  const rules: Rule[] = [
    { id: 'one', match: 'commands', any: ['^ship'], examples: { should_fire: ['ship app'] } },
    { id: 'tool', tool: 'WebSearch' },
  ];
  expect(() => excepting(call, ruleId, rules)).toThrow(reason);
});

test.for<[Omit<ToolCall, 'cwd'>, Partial<Rule>]>([
  [ran('cd app && npm publish --tag next | tail'), { any: ['^npm publish( |$)'], match: 'commands' }],
  [ran('cd ..'), { any: ['^cd \\.\\.'] }],
  [
    { tool: 'Edit', input: { file_path: '/a/b.ts' } },
    { tool: 'Edit', field: 'file_path', any: ['^/a/b\\.ts'] },
  ],
  [{ tool: 'Edit', input: { file_path: `${EXAMPLE_WORLD.workspace}/src/b.ts` } }, { any: ['src/b\\.ts'] }],
  [{ tool: 'mcp__db__drop', input: {} }, { tool: 'mcp__db__drop' }],
])('a rule made from %j monitors it', ([given, expected]) => {
  const call = { ...given, cwd: EXAMPLE_WORLD.workspace };
  const rules = [ruleFromCall(call, new Date())];
  expect(rules).toMatchObject([expected]);
  expect(findFaults({ rules })).toEqual([]);
  expect(judge(call, compilePolicy({ rules }), EXAMPLE_WORLD).hits).toMatchObject([{ action: 'monitor' }]);
});
