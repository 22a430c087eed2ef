import { isObject, same } from '@/common/same';

/** The things that a page's content is made of, each under a key that edits do not change. */
export type Items = Map<string, unknown>;
export type Side = 'mine' | 'theirs';

/** An item that others cannot stand without, as a pack is for the overrides of its rules. */
export interface Group {
  key: string;
  title: string;
  members: string[];
}

export function sameItems(a: Items, b: Items): boolean {
  return a.size === b.size && [...a].every(([key, value]) => same(value, b.get(key)));
}

/** Keeps both sides' changes, field by field. Where both changed one field, that item is a clash and `choose` decides. */
export function merge(
  base: Items,
  mine: Items,
  theirs: Items,
  choose: (key: string) => Side,
  groups: Group[] = [],
): { items: Items; clashes: string[] } {
  const items: Items = new Map();
  const contested = groups.filter((group) => isContested(group, base, mine, theirs));
  const clashes = new Set(contested.map(({ key }) => key));
  for (const key of new Set([...theirs.keys(), ...mine.keys()])) {
    const group = contested.find((each) => each.key === key || each.members.includes(key));
    const value = group
      ? { mine, theirs }[choose(group.key)].get(key)
      : mergeValue(base.get(key), mine.get(key), theirs.get(key), () => {
          clashes.add(key);
          return choose(key);
        });
    if (value !== undefined) items.set(key, value);
  }
  return { items, clashes: [...clashes] };
}

/** One side removed it, and the other changed one of its members. Then one side's group stands whole. */
function isContested({ key, members }: Group, base: Items, mine: Items, theirs: Items): boolean {
  if (!base.has(key) || mine.has(key) === theirs.has(key)) return false;
  const kept = mine.has(key) ? mine : theirs;
  return members.some((member) => kept.has(member) && !same(kept.get(member), base.get(member)));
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
