import { invalid, type Refusal } from '../../errors';
import type { Page } from '../http/schemas';

/** Cuts a page from rows fetched with `take: limit + 1`. */
export function toPage<Row, Item>(
  rows: Row[],
  limit: number,
  toItem: (row: Row) => Item,
  cursorOf: (row: Row) => string | number,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit).map(toItem), next: last === undefined ? null : String(cursorOf(last)) };
}

/** The cursor of a row in a list ordered by a time and then by id. It holds even if the row is deleted. */
export function cursorAt(time: Date | null, id: string): string {
  return `${time?.getTime()}_${id}`;
}

/** Past every row of this time, since no id sorts before `0`. */
export function cursorBefore(time: Date): string {
  return cursorAt(time, '0');
}

/** The rows after `cursorAt`, newest first, in a form that an index can seek to. Prisma's own `cursor` scans. */
export function olderThan(column: string, cursor: string | undefined): object {
  if (!cursor) return {};
  const [, time, id] = cursor.match(/^(\d{1,14})_(.+)$/) ?? [];
  if (!id) throw strayCursor();
  const at = new Date(Number(time));
  return { [column]: { lte: at }, OR: [{ [column]: { lt: at } }, { id: { lt: id } }] };
}

export function strayCursor(): Refusal {
  return invalid({ path: 'cursor', message: 'Must be the `next` of an earlier page' });
}
