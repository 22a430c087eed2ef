import { expect, test } from 'vitest';
import { MB } from './defaults';
import { DiskBudget } from './disk';

const space = (freeMb = 50_000) => ({ size: 100_000 * MB, free: freeMb * MB });

function budgetAt(usedMb: number, freeMb?: number) {
  const budget = new DiskBudget(1000, space(freeMb));
  expect(budget.measured(usedMb * MB, space(freeMb), 0)).toBeUndefined();
  return budget;
}

test('an idle session is never measured, whatever others write', () => {
  const budget = budgetAt(900);
  budget.note(space(10_000), 0, false);
  expect(budget.isMeasureDue(3_600_000)).toBe(false);
});

test('files are measured before their room can be gone, whether they are written or only reserved', () => {
  const [writes, reserves] = [budgetAt(800), budgetAt(800)];
  writes.note(space(), 90 * MB, true);
  expect([writes.isMeasureDue(1), writes.isMeasureDue(61_000)]).toEqual([false, true]);
  writes.note(space(), 20 * MB, true);
  reserves.note(space(49_890), 0, true);
  expect([writes.isMeasureDue(1), reserves.isMeasureDue(1)]).toEqual([true, true]);
});

test('over the limit, small writes pass until they add up, and the third overrun in a row pauses', () => {
  const budget = budgetAt(990);
  const pauses = (usedMb) => budget.measured(usedMb * MB, space(), 0)?.shouldPause;
  expect([1001, 1010, 1020, 1030, 1040].map(pauses)).toEqual([false, undefined, false, undefined, true]);
  expect([500, 1100].map(pauses)).toEqual([undefined, false]);
});

test('a session is not blamed for a disk that others have filled, until it writes itself', () => {
  const budget = budgetAt(100);
  budget.note(space(1000), 0, true);
  expect([budget.urgentEstimate(), budget.measured(100 * MB, space(1000), 0)]).toEqual([undefined, undefined]);
  budget.beginMeasuring();
  budget.note(space(900), 100 * MB, true);
  expect(budget.measured(budget.urgentEstimate()!, space(900), 0)).toMatchObject({
    resource: 'free_disk',
    limit: 2048,
  });
});
