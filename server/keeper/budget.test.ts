import { expect, test, vi } from 'vitest';
import { Budget } from './budget';

const DOLLAR = {
  ...({ provider: 'openai', model: 'm', keyOwner: 'team' } as const),
  ...{ inputTokens: 1e6, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 },
};
const state = (fields: object) => ({ requests: 0, spentUsd: 0, prices: [], ...fields });

function start(fields: object) {
  const [set, report, lookUpRates] = [vi.fn(), vi.fn(), vi.fn(async () => ({ input: 1, output: 1 }))];
  return {
    set,
    report,
    lookUpRates,
    budget: new Budget(state(fields), { pause: { set }, reporter: { report }, lookUpRates }),
  };
}

test('a request counts once, before and after the console has stored it', async () => {
  const { budget, set, report } = start({ requests: 7, spentUsd: 7, sessionUsd: 10 });
  budget.add(DOLLAR);
  budget.add(DOLLAR);
  budget.update(state({ requests: 8, spentUsd: 8, sessionUsd: 10 }));
  await budget.admit();
  expect(set).not.toHaveBeenCalled();

  budget.add(DOLLAR);
  const both = Promise.all([budget.admit(), budget.admit()]);
  await vi.waitFor(() => expect(set).toHaveBeenCalledWith('budget', true));
  budget.update(state({ requests: 10, spentUsd: 10, sessionUsd: 11 }));
  await both;
  expect(report.mock.calls.flat()).toEqual([
    { type: 'budget_used_up', budget: { scope: 'session', usd: 10, spentUsd: 10 } },
    { type: 'budget_cleared' },
  ]);
  expect(set).toHaveBeenLastCalledWith('budget', false);
});

test('a new month ends the wait without the console', async () => {
  const { budget, report } = start({
    usedUp: { budget: { scope: 'team', usd: 1, spentUsd: 1 }, until: Date.now() + 200 },
  });
  await budget.admit();
  expect(report).toHaveBeenCalledTimes(2);
});

test('no price is looked up for a session with no budget of its own', async () => {
  const { budget, lookUpRates } = start({});
  budget.add(DOLLAR);
  await budget.admit();
  expect(lookUpRates).not.toHaveBeenCalled();
});
