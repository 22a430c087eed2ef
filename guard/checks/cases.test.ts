import { afterAll, expect, test } from 'vitest';
import { callOf, readCases } from './testing/cases';
import { busyRepository } from './testing/repository';

const repository = busyRepository();
afterAll(repository.remove);

test.each(readCases().map((each) => [each.expected, each.line, each] as const))('%s: %s', (expected, _line, each) => {
  const { tool, input } = callOf(each, repository.home);
  const { decision, hits, errors } = repository.judgeTool(tool, input);
  expect(errors).toEqual([]);
  expect(decision === 'allow' || decision === 'nudge' ? 'pass' : hits[0]?.ruleId).toBe(expected);
});
