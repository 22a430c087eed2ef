import { afterAll, expect, test } from 'vitest';
import { CHECKS } from '.';
import { callOf, readCases } from './testing/cases';
import { busyRepository } from './testing/repository';

const repository = busyRepository();
afterAll(repository.remove);

const cases = readCases();

test.each(cases.map((each) => [each.ruleId, each.decision, each.line, each] as const))(
  '%s, %s: %s',
  (ruleId, expected, _line, each) => {
    const { tool, input } = callOf(each, repository.home);
    const { decision, hits, errors } = repository.judgeTool(tool, input);
    expect(errors).toEqual([]);
    expect(decision).toBe(expected);
    expect(hits[0]?.ruleId).toBe(expected === 'allow' ? undefined : ruleId);
    expect(hits[0]?.findings[0]?.detail.replaceAll(repository.home, '/home/agent')).toBe(each.detail);
  },
);

/** These need other files or another policy, so their tables are in tests of their own. */
const TESTED_APART = ['secret-loss', 'sql-write'];

test.each(CHECKS.map(({ id }) => id).filter((id) => !TESTED_APART.includes(id)))('%s has cases on both sides', (id) => {
  const allowed = cases.filter(({ ruleId }) => ruleId === id).map(({ decision }) => decision === 'allow');
  expect(new Set(allowed)).toEqual(new Set([true, false]));
});
