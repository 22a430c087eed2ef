import { describe, expect, test } from 'vitest';
import { findFaults } from '@/guard/rules/faults';
import type { Rule, Scope } from '@/guard/rules/schemas';
import { effectiveRules, type ScopeTarget } from './effective';
import { AS_INSTALLED } from './revisions';
import type { Approvals } from './schemas';

const MIA: ScopeTarget = { personId: 'mia', projectId: 'shop' };

function rulesFor(rules: Rule[], installs: Partial<Approvals['installs']> = {}, target = MIA, packs: string[] = []) {
  const approvals = { ...AS_INSTALLED.approvals, installs: { ...AS_INSTALLED.approvals.installs, ...installs } };
  const effective = effectiveRules({ ...AS_INSTALLED, guardrails: { extends: packs, rules }, approvals }, target);
  return Object.fromEntries(effective.filter(({ pack }) => pack !== 'network').map((rule) => [rule.id, rule]));
}

test.each<[Scope, boolean]>([
  [{}, true],
  [{ only: { people: ['mia'] } }, true],
  [{ only: { people: ['otto'], projects: ['shop'] } }, true],
  [{ only: { people: ['otto'], projects: ['blog'] } }, false],
  [{ except: { projects: ['blog'] } }, true],
  [{ except: { projects: ['shop'] } }, false],
  [{ only: { projects: ['shop'] }, except: { people: ['mia'] } }, false],
])('the scope %j applies: %s', (scope, applies) => {
  expect('mine' in rulesFor([{ id: 'mine', any: ['x'], scope }])).toBe(applies);
});

describe('Tool approvals governs the install rules', () => {
  test('whatever `extends` says, and system-wide installs are always for owners', () => {
    const rules = rulesFor([{ id: 'system-install', decidedBy: 'members' }], { decidedBy: 'members' });
    expect([rules['tool-install']?.decidedBy, rules['system-install']?.decidedBy]).toEqual(['members', 'owners']);
    expect(Object.keys(rulesFor([], { enabled: false }, MIA, ['tool-installs']))).toEqual(['system-install']);
  });

  test('an exemption does not lift one that Guardrails made a block', () => {
    const rules = rulesFor([{ id: 'download-and-run', action: 'block' }], { scope: { except: { people: ['mia'] } } });
    expect(Object.keys(rules)).toEqual(['system-install', 'download-and-run']);
  });
});

test.each<Partial<Rule>>([
  { enabled: false },
  { action: 'monitor' },
  { unless: ['.'] },
  { scope: { except: { people: ['mia'] } } },
])('a read-only session ignores the override %j', (fields) => {
  const target = { ...MIA, readOnlyDb: true };
  const rule = rulesFor([{ id: 'read-only-db', ...fields }], {}, target, ['read-only-db'])['read-only-db'];
  expect(rule?.action).toBe('block');
  expect(rule).toEqual(rulesFor([], {}, target)['read-only-db']);
});

test('the result is a valid file, with no scopes, examples or switched-off rules', () => {
  const own = [
    { id: 'mine', any: ['x'], scope: { only: { people: ['mia'] } }, examples: { should_fire: ['x'] } },
    { id: 'disk-wipe', enabled: false },
  ];
  const rules = rulesFor(own, {}, { ...MIA, readOnlyDb: true }, ['recommended']);
  expect(findFaults({ rules: Object.values(rules) })).toEqual([]);
  expect(rules.mine).toEqual({ id: 'mine', any: ['x'], action: 'nudge' });
  expect(rules).not.toHaveProperty('disk-wipe');
});
