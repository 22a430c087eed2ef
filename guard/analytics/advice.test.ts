import { expect, test } from 'vitest';
import type { Action } from '@/common/actions';
import { advise, type Evidence } from './advice';
import { noCounts, Tally } from './tally';

const BUSY: Evidence = { ...noCounts(), days: 30, watchedDays: 60, traffic: { calls: 10_000 }, disputes: 0 };

test.for<[Action, Partial<Evidence>, string]>([
  ['nudge', {}, 'remove'],
  ['monitor', {}, 'remove'],
  ['ask', {}, 'keep'],
  ['deny', {}, 'keep'],
  ['block', {}, 'keep'],
  ['nudge', { traffic: { calls: 199 } }, 'too little'],
  ['nudge', { traffic: { loggedCalls: 3 } }, 'too little'],
  ['nudge', { watchedDays: 29 }, 'too little'],
  ['nudge', { errors: 1 }, 'review'],
  ['monitor', { hits: 4, ran: 4, failed: 4 }, 'too little'],
  ['monitor', { hits: 10, ran: 10, failed: 9 }, 'promote nudge'],
  ['monitor', { hits: 10, ran: 10, failed: 1 }, 'review nudge'],
  ['monitor', { hits: 501, ran: 501, failed: 501 }, 'review'],
  ['nudge', { hits: 501, nudged: 100 }, 'review monitor'],
  ['nudge', { hits: 9, nudged: 4, repeated: 4 }, 'too little'],
  ['nudge', { hits: 12, nudged: 10, repeated: 2 }, 'keep'],
  ['nudge', { hits: 30, nudged: 10, repeated: 8, ran: 30, failed: 25 }, 'promote deny'],
  ['nudge', { hits: 30, nudged: 10, repeated: 8, ran: 30, failed: 0 }, 'review'],
  ['ask', { hits: 9, approved: 9 }, 'too little'],
  ['ask', { hits: 20, approved: 20 }, 'review nudge'],
  ['ask', { hits: 20, approved: 12, rejected: 8 }, 'keep'],
  ['ask', { hits: 20, rejected: 20 }, 'promote deny'],
  ['deny', { hits: 5, overruled: 2 }, 'review'],
  ['block', { hits: 5, disputes: 1 }, 'review'],
  ['block', { hits: 5 }, 'keep'],
])('%s with %j: %s', ([action, evidence, expected]) => {
  const advice = advise({ action }, { ...BUSY, ...evidence });
  expect(advice.tooLittle ? 'too little' : [advice.kind, advice.action].join(' ').trim()).toBe(expected);
});

test('silence does not condemn a built-in rule, or one whose projects may have been idle', () => {
  expect(advise({ action: 'nudge', pack: 'recommended' }, BUSY).kind).toBe('keep');
  expect(advise({ action: 'nudge', scope: { only: { projects: ['p'] } } }, BUSY).kind).toBe('review');
});

test('a mistake comes back once for each session that was told, across tallies', () => {
  const first = new Tally();
  first.nudge('r', 'untold', 0, undefined);
  for (const session of ['heeds', 'repeats']) first.nudge('r', session, 0, 'x'.repeat(23));
  expect(first.days).toMatchObject([{ nudged: 2, repeated: 0, tokens: 20 }]);
  const second = new Tally(first.given);
  for (const session of ['repeats', 'repeats', 'untold']) second.nudge('r', session, 0, undefined);
  expect(second.days).toMatchObject([{ nudged: 0, repeated: 1, tokens: 0 }]);
});
