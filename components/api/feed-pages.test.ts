import { expect, test } from 'vitest';
import { joinPages, readHead } from './feed-pages';

const downFrom = (top, count = top) => Array.from({ length: count }, (_, index) => ({ id: top - index }));

function serverWith(items) {
  const fetchPage = async ({ cursor = 'Infinity', limit }) => {
    fetchPage.calls++;
    const rest = items.filter(({ id }) => id < Number(cursor));
    const page = rest.slice(0, Number(limit));
    return { items: page, next: rest.length > page.length ? String(page.at(-1).id) : null };
  };
  fetchPage.calls = 0;
  return fetchPage;
}

test.each([
  [0, 1],
  [49, 1],
  [50, 2],
  [700, 3],
])('%i new items join 1,000 loaded ones in %i fetches, with no gap', async (news, fetches) => {
  const known = { items: downFrom(2000, 1000), next: '1001' };
  const server = serverWith(downFrom(2000 + news));
  expect(joinPages(await readHead(server, known), known)).toEqual({
    items: downFrom(2000 + news, 1000 + news),
    next: '1001',
  });
  expect(server.calls).toBe(fetches);
});

test('after a flood the list starts again from the head', async () => {
  const known = { items: downFrom(100), next: null };
  const { items, next } = joinPages(await readHead(serverWith(downFrom(90_000)), known), known);
  expect(items).toEqual(downFrom(90_000, 5050));
  expect(next).toBe(String(items.at(-1)?.id));
});

test('an item that moved to the head shows once, one that left it is gone, and an amended one is replaced', () => {
  const known = { items: downFrom(5), next: null };
  const head = { items: [{ id: 1 }, { id: 4 }], next: '4' };
  const amended = { id: 2, done: true };
  expect(joinPages(head, known, [amended])).toEqual({ items: [{ id: 1 }, { id: 4 }, { id: 3 }, amended], next: null });
});
