import { expect, test } from 'vitest';
import { compilePolicy, judge } from '../engine';
import { EXAMPLE_WORLD, exampleCall } from './examples';
import { DEFAULT_PACKS, expandRules } from './expand';
import { findFaults } from './faults';
import { PACKS } from './packs';
import { parseRulesJson } from './parse';
import type { RulesFile } from './schemas';

const rule = { id: 'a', any: ['x'] };
const deletes = PACKS.recommended.rules.find(({ check }) => check === 'recursive-delete')!;

test.each<[string, unknown, string, string]>([
  ['a list in place of the file', [rule], '', 'Expected an object'],
  ['some other JSON file', { name: 'app' }, '', 'Expected an object'],
  ['an unknown pack', { extends: ['recomended'] }, 'extends.0', 'recommended'],
  ['a pack named like a built-in property', { extends: ['constructor'] }, 'extends.0', 'no pack'],
  ['one pack and no list', { extends: 'recommended' }, 'extends', 'a list'],
  ['a number as an id', { rules: [{ id: 1 }] }, 'rules.0.id', 'needs an id'],
  ['a rule that is null', { rules: [null] }, 'rules.0', 'object'],
  ['no id', { rules: [{ any: ['x'] }] }, 'rules.0.id', 'needs an id'],
  ['a repeated id', { rules: [rule, rule] }, 'rules.1.id', 'earlier rule'],
  ['an unknown action', { rules: [{ ...rule, action: 'stop' }] }, 'rules.0.action', 'block'],
  ['a mistyped key', { rules: [{ id: 'a', tool: 'Bash', anny: ['x'] }] }, 'rules.0.anny', 'no field'],
  ['a mistyped override', { extends: ['recommended'], rules: [{ id: 'typo', action: 'deny' }] }, 'rules.0.any', 'typo'],
  ['an empty list of regexes', { rules: [{ id: 'a', any: [] }] }, 'rules.0.any', 'Give'],
  ['one regex and no list', { rules: [{ id: 'a', any: 'x' }] }, 'rules.0.any', 'a list'],
  ['an empty regex', { rules: [{ id: 'a', any: [''] }] }, 'rules.0.any.0', 'everything'],
  ['a bad regex', { rules: [{ ...rule, unless: ['y', '('] }] }, 'rules.0.unless.1', 'Not a valid regex'],
  ['a misspelt tool', { rules: [{ ...rule, tool: 'bash ' }] }, 'rules.0.tool', '"Bash"'],
  ['a list of tools', { rules: [{ ...rule, tool: 'Write,Edit' }] }, 'rules.0.tool', 'Write|Edit'],
  ['an unknown check', { rules: [{ id: 'a', check: 'none' }] }, 'rules.0.check', 'recursive-delete'],
  ['a check with regexes', { rules: [{ ...rule, check: deletes.check }] }, 'rules.0.any', 'not both'],
  [
    'an unknown option',
    { rules: [{ id: 'a', check: deletes.check, options: { x: 1 } }] },
    'rules.0.options.x',
    'no field',
  ],
  ['options without a check', { rules: [{ ...rule, options: {} }] }, 'rules.0.options', 'check'],
  ['commands in another field', { rules: [{ ...rule, match: 'commands', field: 'url' }] }, 'rules.0.field', 'command'],
  [
    'an example that is missed',
    { rules: [{ ...rule, examples: { should_fire: ['x', 'y'] } }] },
    'rules.0.examples.should_fire.1',
    'does not fire on: y',
  ],
  [
    'an example that fires',
    { rules: [{ ...rule, enabled: false, examples: { should_not_fire: ['x'] } }] },
    'rules.0.examples.should_not_fire.0',
    'fires on: x',
  ],
  [
    'an example that hangs',
    { rules: [{ id: 'a', any: ['(a+)+$'], examples: { should_not_fire: [`${'a'.repeat(60)}!`] } }] },
    'rules.0.examples.should_not_fire.0',
    'too long',
  ],
  [
    'too many rules',
    { rules: Array.from({ length: 1001 }, (_, id) => ({ id: `r${id}`, tool: 'X' })) },
    'rules',
    '1000',
  ],
])('%s is a fault at its field', (_, file, path, words) => {
  expect(findFaults(file)).toEqual([{ path, message: expect.stringContaining(words) }]);
});

test('examples run for any tool, field or sub-agent', () => {
  const examples = { should_fire: ['x'], should_not_fire: ['y'] };
  const rules = [{ ...rule, tool: 'mcp__[ab]__*', field: 'args.0.name', subagent: 'db-*', examples }];
  expect(findFaults({ ruleset: 'mine', description: 'Other keys are ignored', rules })).toEqual([]);
});

const overridden: RulesFile = {
  extends: DEFAULT_PACKS,
  rules: [
    {
      id: deletes.id,
      action: 'deny',
      unless: ['.'],
      meta: { title: 'Mine' },
      examples: { should_not_fire: ['rm -rf ~'] },
    },
    { id: 'own', any: ['^ls'] },
  ],
};

test('an override changes only the fields that it gives', () => {
  const rules = expandRules(overridden);
  expect(rules.find(({ id }) => id === deletes.id)).toEqual({
    ...deletes,
    ...overridden.rules[0],
    meta: { ...deletes.meta, title: 'Mine' },
    pack: 'recommended',
  });
  expect(rules.at(-1)).toEqual({ id: 'own', any: ['^ls'], action: 'nudge' });
  const promoted = expandRules({ extends: ['recommended'], rules: [{ id: deletes.id, action: 'ask' }] });
  expect(promoted.find(({ id }) => id === deletes.id)?.examples).toEqual(deletes.examples);
});

test('expanded rules are a valid file with the same verdicts', () => {
  const snapshot = JSON.parse(JSON.stringify({ rules: expandRules(overridden) }));
  expect([findFaults(overridden), findFaults(snapshot)]).toEqual([[], []]);
  expect(expandRules(snapshot)).toEqual(expandRules(overridden));
  const [before, after] = [compilePolicy(overridden), compilePolicy(snapshot)];
  for (const command of ['ls', ...PACKS.recommended.rules.flatMap(({ examples }) => examples?.should_fire ?? [])]) {
    const call = exampleCall({ id: 'any' }, command);
    expect(judge(call, after, EXAMPLE_WORLD)).toEqual(judge(call, before, EXAMPLE_WORLD));
  }
});

const text = JSON.stringify({ rules: [rule] }, null, 2);

test.each([
  ['a byte order mark', `\uFEFF${text}`],
  ['CRLF', text.replaceAll('\n', '\r\n')],
  ['comments and a trailing comma', `// Ours\n${text.replace('"x"', '"x", /* more soon */')}`],
])('a file with %s reads the same', (_, variant) => {
  expect(parseRulesJson(variant)).toEqual({ rules: [rule] });
});

test.each([
  [text.replace('"a",', '"a"').replaceAll('\n', '\r\n'), 'line 5, column 7: comma expected'],
  [text.replace('"x"', String.raw`"\s"`), String.raw`written \\s`],
  [Buffer.from(text, 'utf16le').toString(), 'Save it as UTF-8'],
  ['  \n', 'empty'],
  ['['.repeat(100_000), 'nested too deeply'],
  [' '.repeat(3_000_000), 'at most 2 MB'],
])('unreadable file %# names its cause', (broken, words) => {
  expect(() => parseRulesJson(broken)).toThrow(words);
});
