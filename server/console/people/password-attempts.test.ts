import { afterEach, expect, test, vi } from 'vitest';
import { type Guesser, limitPasswordAttempts } from './password-attempts';

const wrong = (guesser: Guesser) => limitPasswordAttempts(guesser, async () => false);
const right = (guesser: Guesser) => limitPasswordAttempts(guesser, async () => true);

/** How many of these wrong guesses were checked at all. */
async function checked(count: number, guesser: (index: number) => Guesser) {
  const results = await Promise.allSettled(Array.from({ length: count }, (_, index) => wrong(guesser(index))));
  return results.filter(({ status }) => status === 'fulfilled').length;
}

afterEach(() => void vi.useRealTimers());

test('counts guesses sent at once, takes all of loopback as one address, and forgets after a while', async () => {
  vi.useFakeTimers();
  const email = 'a@example.com';
  expect(await checked(60, (index) => ({ email, address: `127.0.0.${index + 1}` }))).toBe(10);
  await expect(right({ email, address: '::1' })).rejects.toThrow('Try again in 15 min');
  expect(await right({ email, address: '192.0.2.1' })).toBe(true);
  vi.advanceTimersByTime(15 * 60_000);
  expect(await right({ email, address: '::1' })).toBe(true);
});

test('many addresses share one allowance for an account, and cannot use up a known browser’s', async () => {
  expect(await checked(80, (index) => ({ email: 'b@example.com', address: `198.51.100.${index}` }))).toBe(50);
  expect(await right({ known: 'b' })).toBe(true);
  expect(await checked(20, () => ({ known: 'b' }))).toBe(10);
});

test('one address cannot try a password on every account', async () => {
  expect(await checked(150, (index) => ({ email: `${index}@example.com`, address: '203.0.113.1' }))).toBe(100);
});

test('right passwords cost nothing', async () => {
  for (let count = 0; count < 120; count++) {
    expect(await right({ email: 'c@example.com', address: '203.0.113.2' })).toBe(true);
  }
});
