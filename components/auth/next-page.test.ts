import { expect, test } from 'vitest';
import { nextPage } from './next-page';

const after = (next: string) => nextPage(`http://console:3000/sign-in?next=${encodeURIComponent(next)}`);

test('returns to the page that was asked for', () => {
  expect(after('/inbox?view=done')).toBe('http://console:3000/inbox?view=done');
});

test.each([
  '',
  '//example.com',
  '/\\example.com',
  '/\t/example.com',
  'javascript:void 0',
  'http://console:3001/',
  'http://',
])('never leaves the console for %j', (next) => expect(after(next)).toBe('/sessions'));
