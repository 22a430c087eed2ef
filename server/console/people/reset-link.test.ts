import { afterEach, expect, test, vi } from 'vitest';
import { isValid, makeResetLink } from './reset-link';

const key = { secret: 'install', credential: { password: 'hash', updatedAt: new Date(0) } };
const { token, expiresAt } = makeResetLink('http://console', { personId: 'ada', issuer: 'olivia' }, key);

afterEach(() => void vi.useRealTimers());

test('works until it expires', () => {
  expect(isValid(token, key)).toBe(true);
  vi.setSystemTime(expiresAt);
  expect(isValid(token, key)).toBe(false);
});

test('is bound to the install, the present password and every claim', () => {
  expect(isValid(token, { ...key, secret: 'another' })).toBe(false);
  expect(isValid(token, { ...key, credential: { ...key.credential, password: 'newer' } })).toBe(false);
  const edits = [
    token.replace('ada', 'bob'),
    token.replace('olivia', 'cli'),
    token.replace(/\.\d/, '.9'),
    `${token}.`,
    '',
  ];
  expect(edits.filter((edited) => isValid(edited, key))).toEqual([]);
});
