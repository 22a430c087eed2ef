import { expect, test } from 'vitest';
import type { ExpandedRule } from '@/guard/rules/schemas';
import type { Catalog } from '@/server/console/policy/schemas';
import { weakerRule } from './weaker';

const catalog: Catalog = {
  packs: [],
  checks: [{ id: 'push', title: '', options: { branches: { default: ['main'] }, checkpoint: { default: false } } }],
  projects: [{ id: 'p', name: 'shop' }],
  people: [{ id: 'm', name: 'Mia', removed: false }],
};
const check = { check: 'push', any: undefined };
type Fields = Partial<ExpandedRule>;

function weaker(before: Fields, after: Fields) {
  const rule: ExpandedRule = { id: 'r', action: 'ask', tool: 'Bash', any: ['one', 'two'], ...before };
  return weakerRule(rule, { ...rule, ...after }, catalog).join(' ');
}

test.each<[Fields, Fields, string]>([
  [{}, { enabled: false }, 'no longer ask'],
  [{}, { action: 'nudge' }, 'nudge instead of ask'],
  [{}, { decidedBy: 'members' }, 'Any member will be able'],
  [{ decidedBy: 'owners' }, { decidedBy: undefined }, 'person will be able'],
  [{}, { any: ['one'] }, 'may miss what contains “two”'],
  [{ any: undefined }, { any: ['one'] }, 'no longer fire on every call'],
  [{}, { unless: ['x'] }, 'spare what contains “x”'],
  [{}, { subagent: 'helper' }, 'may fire less'],
  [{}, { match: 'commands' }, 'may fire less'],
  [{}, { scope: { except: { people: ['m'] } } }, 'no longer apply to Mia'],
  [{}, { scope: { only: { projects: ['p'] } } }, 'apply only to shop'],
  [{ scope: { only: { projects: ['p'], people: ['m'] } } }, { scope: { only: { people: ['m'] } } }, 'apply to shop'],
  [check, { options: { branches: ['trunk'] } }, 'no longer cover main'],
  [check, { options: { checkpoint: true } }, 'may fire less'],
])('%j is weaker with %j', (before, after, words) => {
  expect(weaker(before, after)).toContain(words);
});

test.each<[Fields, Fields]>([
  [{}, { action: 'block' }],
  [{}, { decidedBy: 'owners' }],
  [{}, { message: 'Other words' }],
  [{}, { any: ['one', 'two', 'three'] }],
  [{}, { tool: '*' }],
  [{ unless: ['x'] }, { unless: [] }],
  [{ enabled: false }, { action: 'monitor' }],
  [{ scope: { only: { projects: ['p'] } } }, { scope: undefined }],
  [check, { options: { branches: ['main', 'trunk'] } }],
])('%j is no weaker with %j', (before, after) => {
  expect(weaker(before, after)).toBe('');
});
