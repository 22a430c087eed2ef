import { afterEach, expect, test, vi } from 'vitest';
import { filterOf } from './filters';

afterEach(() => vi.unstubAllEnvs());

test('a day on which the clocks go back is searched to its end', () => {
  vi.stubEnv('TZ', 'Europe/Berlin');
  expect(filterOf(new URLSearchParams('from=2026-10-25&to=2026-10-25'))).toEqual({
    from: '2026-10-24T22:00:00.000Z',
    to: '2026-10-25T23:00:00.000Z',
  });
});

test('what is no date filters nothing', () => {
  expect(filterOf(new URLSearchParams('from=soon&q=push'))).toEqual({ q: 'push' });
});
