import { expect, test } from 'vitest';
import { readTypedHost } from './typed-host';

test.each([
  [' Example.com. ', 'example.com', undefined],
  ['example.com:8080', 'example.com', 8080],
  ['https://me:pw@example.com/a:1?b', 'example.com', undefined],
  ['http://example.com', 'example.com', 80],
  ['[fd00::1]:22', 'fd00::1', 22],
  ['fd00::1', 'fd00::1', undefined],
  ['10.0.0.0/24', '10.0.0.0/24', undefined],
])('%s', (typed, host, port) => expect(readTypedHost(typed)).toEqual({ host, port }));
