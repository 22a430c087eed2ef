import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { cautiousGit } from './git';
import { runSearches, SEARCH_BUDGET_MS } from './rules/search';
import { processorTime, setRunningTimeout } from './running-time';

/** As under SIGSTOP, the clock goes on and nothing runs. */
const freeze = (milliseconds: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

test('a timeout outlasts a freeze, and then comes due', async () => {
  const onTimeout = vi.fn();
  setRunningTimeout(onTimeout, 1200);
  freeze(1500);
  await setTimeout(10);
  expect(onTimeout).not.toHaveBeenCalled();
  await expect.poll(() => onTimeout, { timeout: 10_000 }).toHaveBeenCalledOnce();
});

test('a freeze in the middle of a regex skips no rule', () => {
  const regex = /forbidden/g;
  vi.spyOn(regex, 'exec')
    .mockImplementationOnce(() => freeze(1000) as never)
    .mockImplementationOnce(() => freeze(1000) as never);
  const subject = { spellings: ['echo forbidden'], lowerCase: 'echo forbidden' };
  const search = { pattern: { regex }, field: 'any', subjects: [subject], found: new Set(), giveUp: vi.fn() };
  runSearches([search as never], processorTime() + SEARCH_BUDGET_MS);
  expect([...search.found]).toEqual([subject]);
  expect(search.giveUp).not.toHaveBeenCalled();
});

test('git is asked again after a freeze', () => {
  const run = vi
    .fn()
    .mockImplementationOnce(() => freeze(1500) && { status: null })
    .mockReturnValue({ status: 0, stdout: 'main' });
  expect(cautiousGit(run, '/', undefined)('/', ['branch'])).toBe('main');
});
