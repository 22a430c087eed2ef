import { isObject, same } from '@/common/same';

/** The things that a page's content is made of, each under a key that edits do not change. */
export type Items = Map<string, unknown>;
export type Side = 'mine' | 'theirs';

export function sameItems(a: Items, b: Items): boolean {
  return a.size === b.size && [...a].every(([key, value]) => same(value, b.get(key)));
}

/** Keeps both sides' changes, field by field. Where both changed one field, that item is a clash and `choose` decides. */
export function merge(
  base: Items,
  mine: Items,
  theirs: Items,
  choose: (key: string) => Side,
): { items: Items; clashes: string[] } {
  const items: Items = new Map();
  const clashes = new Set<string>();
  for (const key of new Set([...theirs.keys(), ...mine.keys()])) {
    const value = mergeValue(base.get(key), mine.get(key), theirs.get(key), () => {
      clashes.add(key);
      return choose(key);
    });
    if (value !== undefined) items.set(key, value);
  }
  return { items, clashes: [...clashes] };
}

function mergeValue(base: unknown, mine: unknown, theirs: unknown, clash: () => Side): unknown {
  if (same(mine, base) || same(mine, theirs)) return theirs;
  if (same(theirs, base)) return mine;
  const old = isObject(base) ? base : {};
  if (Array.isArray(mine) && Array.isArray(theirs)) {
    const was: unknown[] = Array.isArray(base) ? base : [];
    // When both only added to a list, both additions can stay.
    if (was.every((entry) => mine.includes(entry) && theirs.includes(entry))) return [...new Set([...theirs, ...mine])];
  } else if (isObject(mine) && isObject(theirs)) {
    const keys = Object.keys({ ...theirs, ...mine });
    return Object.fromEntries(keys.map((key) => [key, mergeValue(old[key], mine[key], theirs[key], clash)]));
  }
  return clash() === 'mine' ? mine : theirs;
}
