import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Queue } from './queue';

test('runs a few at once, refuses a flood, and has room again after failures', async () => {
  const queue = new Queue('The kitchen', 3);
  let [running, most] = [0, 0];
  const burn = async () => {
    most = Math.max(most, ++running);
    await setImmediate();
    running -= 1;
    throw new Error('Burnt.');
  };
  const errors = await Promise.all(Array.from({ length: 32 }, () => queue.run(burn).catch(({ message }) => message)));
  expect(errors).toEqual([
    ...Array(30).fill('Burnt.'),
    ...Array(2).fill('The kitchen is busy. Try again in a moment.'),
  ]);
  expect(most).toBe(3);
  expect(await queue.run(async () => 'served')).toBe('served');
});
