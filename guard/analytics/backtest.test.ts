import { expect, test } from 'vitest';
import type { Action } from '@/common/actions';
import type { PastCall } from '@/common/analytics';
import { EXAMPLE_WORLD } from '../rules/examples';
import { expandRules } from '../rules/expand';
import type { RulesFile } from '../rules/schemas';
import { Backtest } from './backtest';
import { ran, times } from './testing/calls';

const rule = (word: string, action: Action, id = word) => ({ id, action, any: [`^${word}`] });

function run(saved: RulesFile, draft: RulesFile, calls: PastCall[]) {
  const backtest = new Backtest();
  const comparison = backtest.compare(expandRules(saved), expandRules(draft));
  for (const call of calls) backtest.add(call, EXAMPLE_WORLD, comparison);
  const report = backtest.report();
  const changed = Object.entries(report.changes).filter(([, group]) => group.calls > 0);
  return {
    ...report,
    changed: Object.fromEntries(changed.map(([name, { samples }]) => [name, samples.map((s) => s.summary)])),
  };
}

test('sorts calls by how their verdict changes', () => {
  const kept = [rule('e', 'block'), rule('f', 'deny', 'still')];
  const saved = [...kept, rule('b', 'monitor'), rule('d', 'deny'), rule('f', 'block'), rule('g', 'deny')];
  const draft = [
    ...kept,
    rule('a', 'deny'),
    rule('b', 'nudge'),
    rule('c', 'ask'),
    rule('e', 'nudge', 'more'),
    rule('g', 'ask'),
  ];
  const calls = [...'abcdefgz'].map((word) => ran(word));
  const report = run({ rules: saved }, { rules: draft }, [...calls, ran('a', undefined, 'two'), ran('a 2')]);
  expect(report.changed).toEqual({ stopped: ['a 2', 'a'], nudged: ['b'], held: ['c'], released: ['d'], eased: ['g'] });
  expect(report.changes.stopped).toMatchObject({ calls: 3, sessions: 2 });
  expect(report).toMatchObject({ calls: 10, sessions: 2 });
});

test('a monitor changes no verdict but shows its calls, and new wording changes nothing', () => {
  const saved = rule('b', 'deny');
  const report = run({ rules: [saved] }, { rules: [{ ...saved, message: 'New' }, rule('a', 'monitor')] }, [
    ran('a'),
    ran('b'),
  ]);
  expect(report.changed).toEqual({});
  expect(report.rules).toMatchObject([{ id: 'a', calls: 1 }]);
});

test.for([
  [5, false],
  [6, true],
] as const)('a nudge on %i of 100 calls is noisy: %s', ([hits, noisy]) => {
  const calls = times(100, (n) => ran(n < hits ? 'a' : 'b'));
  expect(run({ rules: [] }, { rules: [rule('a', 'nudge')] }, calls).rules).toMatchObject([{ noisy }]);
});

test('says what history cannot tell', () => {
  const calls = [ran('rm -rf ~'), ran('login [redacted]'), { ...ran('long…'), truncated: true }];
  const draft = { extends: ['recommended'], rules: [{ id: 'recursive-delete', enabled: false }] };
  expect(run({ extends: ['recommended'], rules: [] }, draft, calls)).toMatchObject({
    changed: { released: ['rm -rf ~'] },
    blindRules: ['recursive-delete'],
    redacted: 1,
    truncated: 1,
  });
});

test('a regex that hangs is reported and dropped, and the others go on', () => {
  const draft = [{ id: 'slow', any: ['^(a+)+\\1$'] }, rule('a', 'deny')];
  const report = run(
    { rules: [] },
    { rules: draft },
    times(200, () => ran(`${'a'.repeat(60)}!`)),
  );
  expect(report.errors).toMatchObject([{ ruleId: 'slow' }]);
  expect(report.changes.stopped.calls).toBe(200);
});
