import { calcPrice, findProvider } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { costOf, promptTokensOf } from './cost';
import { listedRates } from './listed';

const timestamp = new Date('2026-06-01');
const counts = (inputTokens: number, cacheReadTokens = 0, cacheWriteTokens = 0, outputTokens = 0) => ({
  ...{ inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens },
});

test.each([
  ['anthropic', 'claude-sonnet-4-5-20250929', counts(1000, 10_000, 2000, 100), 0.003 + 0.003 + 0.0075 + 0.0015],
  ['anthropic', 'claude-sonnet-4-5', { ...counts(0, 0, 2000), cacheWriteHourTokens: 1000 }, 0.00375 + 0.006],
  ['openai', 'gpt-5-codex', counts(1000, 10_000, 0, 100), 0.00125 + 0.00125 + 0.001],
  ['google', 'gemini-2.5-pro', counts(200_000, 0, 0, 1000), 0.25 + 0.01],
  ['google', 'gemini-2.5-pro', counts(100_000, 200_000, 0, 1000), 0.25 + 0.05 + 0.015],
  ['openai', 'claude-sonnet-4-5', counts(1000), 0.003],
])('%s %s costs what its provider says', (provider, model, tokens, usd) => {
  expect(costOf(tokens, listedRates(provider, model, timestamp)!)).toBeCloseTo(usd, 9);
});

test.each(['our-own-model', '', 'whisper-1', '__proto__'])('"%s" has no price for tokens', (model) => {
  expect(listedRates('openai', model, timestamp)).toBeUndefined();
});

test.each(['anthropic', 'openai', 'google'])(
  "each model of %s costs what the price list's own sum gives",
  (providerId) => {
    const models = findProvider({ providerId })!.models.filter(({ id }) => listedRates(providerId, id, timestamp));
    expect(models.length).toBeGreaterThan(10);
    for (const { id } of models) {
      for (const tokens of [counts(900, 5000, 300, 70), counts(1000, 400_000, 3000, 70)]) {
        const usage = {
          input_tokens: promptTokensOf(tokens),
          cache_read_tokens: tokens.cacheReadTokens,
          cache_write_tokens: tokens.cacheWriteTokens,
          output_tokens: tokens.outputTokens,
        };
        const listed = calcPrice(usage, id, { providerId, timestamp }) ?? calcPrice(usage, id, { timestamp });
        expect(costOf(tokens, listedRates(providerId, id, timestamp)!), id).toBeCloseTo(listed!.total_price, 9);
      }
    }
  },
);
