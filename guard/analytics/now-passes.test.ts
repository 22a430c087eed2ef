import { expect, test } from 'vitest';
import { compilePolicy } from '../engine';
import { EXAMPLE_WORLD as world } from '../rules/examples';
import { nowPasses } from './now-passes';

const rule = { id: 'ship', action: 'deny', any: ['^shipit'] };
const passes = (command: string, before: object, now: object[], more = {}) =>
  nowPasses(
    {
      call: { tool: 'Bash', input: { command }, cwd: world.workspace, truncated: command.endsWith('…') },
      world,
      ruleId: 'ship',
      action: 'deny',
      ...more,
    },
    compilePolicy({ rules: [before] }),
    compilePolicy({ rules: now }),
  );

test.each([
  ['its own exception', [{ ...rule, unless: ['^shipit a$'] }], true],
  ['a narrower rule', [{ ...rule, any: ['^shipit prod'] }], true],
  ['no rule', [], true],
  ['a nudge', [{ ...rule, action: 'nudge' }], true],
  ['an exception for another call', [{ ...rule, unless: ['^shipit b$'] }], false],
  ['a new message', [{ ...rule, message: 'No.' }], false],
  ['an ask', [{ ...rule, action: 'ask' }], false],
  ['the rule under another id', [{ ...rule, id: 'renamed' }], false],
])('with %s', (_, now, expected) => {
  expect(passes('shipit a', rule, now)).toBe(expected);
});

test('a reported nudge must have gone quiet', () => {
  const nudge = { ...rule, action: 'nudge' };
  expect(passes('shipit', nudge, [nudge], { action: 'nudge' })).toBe(false);
  expect(passes('shipit', nudge, [{ ...rule, action: 'monitor' }], { action: 'nudge' })).toBe(true);
});

test('a call does not pass for what its record lacks', () => {
  const secret = { ...rule, any: ['hunter2'] };
  expect(passes('login [redacted]', secret, [{ ...secret, message: 'No.' }])).toBe(false);
  expect(passes('shipit a…', rule, [{ ...rule, any: ['prod'] }])).toBe(false);

  // As when a check found something in a repository that cannot be seen now.
  const check = { id: 'ship', action: 'deny', check: 'discard-work' };
  const subjects = ['one', 'two'];
  expect(passes('git status', check, [check], { subjects })).toBe(false);
  expect(passes('git status', check, [{ ...check, unless: ['^one$'] }], { subjects })).toBe(false);
  expect(passes('git status', check, [{ ...check, unless: ['^one$', '^t'] }], { subjects })).toBe(true);
});
