import fc from 'fast-check';
import { expect, test } from 'vitest';
import { same } from '@/common/same';
import { merge, type Side, sameItems } from './merge';

const items = (object: object) => new Map(Object.entries(object));
function merged(base: object, mine: object, theirs: object, side: Side = 'mine') {
  const result = merge(items(base), items(mine), items(theirs), () => side);
  return [Object.fromEntries(result.items), result.clashes];
}

test('changes to different items, and to different fields of one, are all kept', () => {
  const base = { a: { x: 1, y: 1 }, gone: 1 };
  expect(merged(base, { a: { x: 2, y: 1 }, mine: 1 }, { a: { x: 1, y: 2 }, gone: 1, theirs: 1 })).toEqual([
    { a: { x: 2, y: 2 }, mine: 1, theirs: 1 },
    [],
  ]);
});

test('additions to one list are both kept, but a removal against an addition is a clash', () => {
  expect(merged({ a: ['x'] }, { a: ['x', 'm'] }, { a: ['x', 't'] })).toEqual([{ a: ['x', 't', 'm'] }, []]);
  expect(merged({ a: ['x'] }, { a: [] }, { a: ['x', 't'] })).toEqual([{ a: [] }, ['a']]);
});

test('a choice decides only the field that clashes', () => {
  const sides = [{ a: { x: 1, y: 1 } }, { a: { x: 2, y: 2 } }, { a: { x: 3, y: 1 } }] as const;
  expect(merged(...sides, 'theirs')).toEqual([{ a: { x: 3, y: 2 } }, ['a']]);
});

test('deleting what the other side changed is a clash', () => {
  expect(merged({ a: { x: 1 } }, {}, { a: { x: 2 } })).toEqual([{}, ['a']]);
});

test('switching off a pack whose rule the other side changed is one clash, and leaves no override alone', () => {
  const groups = [{ key: 'pack', title: 'Pack', members: ['a', 'b'] }];
  const [base, changed, off] = [{ pack: 1, a: 1 }, { pack: 1, a: 1, b: 1 }, { own: 1 }].map(items);
  for (const [mine, theirs, on] of [
    [changed, off, 'mine'],
    [off, changed, 'theirs'],
  ] as const) {
    for (const side of ['mine', 'theirs'] as const) {
      expect(merge(base!, mine!, theirs!, () => side, groups)).toEqual({
        items: items(side === on ? { pack: 1, a: 1, b: 1, own: 1 } : { own: 1 }),
        clashes: ['pack'],
      });
    }
  }
  expect(merge(base!, base!, off!, () => 'mine', groups)).toEqual({ items: off, clashes: [] });
});

test('against a side that changed nothing, the other stands whole', () => {
  const content = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.jsonValue({ maxDepth: 2 })).map(items);
  fc.assert(
    fc.property(content, content, (base, changed) =>
      [merge(base, changed, base, () => 'theirs'), merge(base, base, changed, () => 'mine')].every(
        (result) => sameItems(result.items, changed) && result.clashes.length === 0,
      ),
    ),
    { seed: 1 },
  );
});

test('the order of keys and absent values make no difference', () => {
  expect(same({ a: 1, b: [2], c: undefined }, { b: [2], a: 1 })).toBe(true);
  expect([same([], {}), same([1], [1, 2]), same({ a: null }, {})]).toEqual([false, false, false]);
});
