import type { Change } from '@/common/policy/changes';
import type { Fault } from '@/guard/rules/schemas';
import type { Catalog, Part, Saved } from '@/server/console/policy/schemas';
import type { Group, Items } from './merge';

/** All that drafts, review, conflicts and history need to know of a page. */
export interface PartSpec<Content> {
  part: Part;
  title: string;
  load(revision?: number): Promise<Saved<Content>>;
  save(content: Content, revision: number): Promise<Saved<Content>>;
  check(content: Content): Promise<{ faults: Fault[] }>;
  toItems(content: Content): Items;
  fromItems(items: Items): Content;
  groups?(catalog: Catalog): Group[];
  /** Keys are those of `toItems`. */
  compare(before: Content, after: Content, catalog: Catalog): Change[];
  /** The name of what a fault's path points into. */
  nameAt(content: Content, path: string): string | undefined;
}

export function itemsUnder<Value>(items: Items, prefix: string): Value[] {
  return [...items].flatMap(([key, value]) => (key.startsWith(prefix) ? [value as Value] : []));
}
