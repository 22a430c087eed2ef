import type { Page } from '@/server/console/http/schemas';

export type Identified = { id: string | number };
export type FetchPage<Item> = (query: { cursor?: string; limit: string }) => Promise<Page<Item>>;

/** With more news than this, what was loaded is let go. */
const MAX_HEAD = 5000;

/** The newest items, down to one that is already known. */
export async function readHead<Item extends Identified>(
  fetchPage: FetchPage<Item>,
  known?: Page<Item>,
): Promise<Page<Item>> {
  let head = await fetchPage({ limit: '50' });
  while (known?.items.length && head.next && seam(head, known) < 0 && head.items.length < MAX_HEAD) {
    const { items, next } = await fetchPage({ cursor: head.next, limit: '500' });
    head = { items: head.items.concat(items), next };
  }
  return head;
}

/** The head, then what is known beyond it. */
export function joinPages<Item extends Identified>(
  head: Page<Item>,
  known?: Page<Item>,
  amended: Item[] = [],
): Page<Item> {
  const at = known && head.next ? seam(head, known) : -1;
  if (!known || at < 0) return head;
  const inHead = new Set(head.items.map(({ id }) => id));
  const fresh = new Map(amended.map((item) => [item.id, item]));
  const older = known.items
    .slice(at + 1)
    .filter(({ id }) => !inHead.has(id))
    .map((item) => fresh.get(item.id) ?? item);
  return { items: head.items.concat(older), next: older.length > 0 ? known.next : head.next };
}

function seam(head: Page<Identified>, known: Page<Identified>): number {
  const last = head.items.at(-1)?.id;
  return known.items.findIndex(({ id }) => id === last);
}
