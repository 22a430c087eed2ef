import type { Fault } from '@/guard/rules/schemas';
import type { Catalog, Part, Saved } from '@/server/console/policy/schemas';
import type { Items } from './merge';

/** Labelled values, in words. */
export type Facts = Record<string, string | undefined>;

export interface Change {
  key: string;
  title: string;
  before?: Facts;
  after?: Facts;
  /** Each way in which it lets more through. */
  weaker: string[];
}

/** All that drafts, review, conflicts and history need to know of a page. */
export interface PartSpec<Content> {
  part: Part;
  title: string;
  load(revision?: number): Promise<Saved<Content>>;
  save(content: Content, revision: number): Promise<Saved<Content>>;
  check(content: Content): Promise<{ faults: Fault[] }>;
  toItems(content: Content): Items;
  fromItems(items: Items): Content;
  /** Keys are those of `toItems`. */
  compare(before: Content, after: Content, catalog: Catalog): Change[];
  /** The name of what a fault's path points into. */
  nameAt(content: Content, path: string): string | undefined;
}

export function itemsUnder<Value>(items: Items, prefix: string): Value[] {
  return [...items].flatMap(([key, value]) => (key.startsWith(prefix) ? [value as Value] : []));
}

/** A change for each key whose facts differ. */
export function compareItems<Item>(
  before: Map<string, Item>,
  after: Map<string, Item>,
  describe: { title(item: Item): string; facts(item: Item): Facts; weaker(before: Item, after?: Item): string[] },
): Change[] {
  return [...new Map([...before, ...after])].flatMap(([key, item]) => {
    const [old, now] = [before.get(key), after.get(key)];
    if (old === now) return [];
    const facts = { before: old && describe.facts(old), after: now && describe.facts(now) };
    if (JSON.stringify(facts.before) === JSON.stringify(facts.after)) return [];
    return { key, title: describe.title(item), ...facts, weaker: old ? describe.weaker(old, now) : [] };
  });
}
