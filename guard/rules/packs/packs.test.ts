import { expect, test } from 'vitest';
import { CHECKS } from '../../checks';
import { findFaults } from '../faults';
import { PACKS } from '.';

const rules = Object.values(PACKS).flatMap((pack) => pack.rules);

test("every rule's examples hold", () => {
  expect(findFaults({ rules })).toEqual([]);
});

test('every check is used, and every nudge is short', () => {
  expect(new Set(rules.map(({ check }) => check))).toEqual(new Set(CHECKS.map(({ id }) => id)));
  expect(rules.filter(({ action, message }) => action === 'nudge' && message.length > 150)).toEqual([]);
});
