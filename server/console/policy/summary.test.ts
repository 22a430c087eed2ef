import { expect, test } from 'vitest';
import { BUILT_IN_PACKS } from '@/guard/rules/expand';
import { AS_INSTALLED } from './revisions';
import type { Catalog, Policy } from './schemas';
import { describeSave, summarise } from './summary';

const catalog: Catalog = { packs: BUILT_IN_PACKS, checks: [], projects: [], people: [] };
const withRules = (...rules: Policy['guardrails']['rules']): Policy => ({
  ...AS_INSTALLED,
  guardrails: { ...AS_INSTALLED.guardrails, rules },
});

test('a save says how each action changed, and what got weaker', () => {
  const before = withRules({ id: 'mine', any: ['x'], action: 'monitor' });
  const after = withRules({ id: 'mine', any: ['x'], action: 'deny' }, { id: 'disk-wipe', action: 'nudge' });
  const details = describeSave('guardrails', before, after, catalog);
  expect(details.weaker).toEqual([{ name: 'Wiping a disk', how: ['It will nudge instead of block.'] }]);
  expect(summarise(details)).toBe(
    'Changed disk-wipe from block to nudge, mine from monitor to deny. Weaker: Wiping a disk',
  );
});

test('switching off a rule, a pack or an approval is weaker', () => {
  const off = describeSave('guardrails', AS_INSTALLED, withRules({ id: 'disk-wipe', enabled: false }), catalog);
  expect(off.actions).toEqual([{ ruleId: 'disk-wipe', from: 'block', to: 'off' }]);

  const bare = { ...AS_INSTALLED, guardrails: { extends: [], rules: [] } };
  expect(describeSave('guardrails', AS_INSTALLED, bare, catalog).weaker).toContainEqual(off.weaker[0]);

  const tools = [{ tool: 'WebFetch', decidedBy: 'person' as const }];
  const asking = { ...AS_INSTALLED, approvals: { ...AS_INSTALLED.approvals, tools } };
  expect(summarise(describeSave('approvals', asking, AS_INSTALLED, catalog))).toBe(
    'Removed "WebFetch". Weaker: WebFetch',
  );
  expect(summarise(describeSave('approvals', AS_INSTALLED, asking, catalog))).toBe('Added "WebFetch"');
});
