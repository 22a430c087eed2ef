import type { ModelPrice } from '../protocol/budgets';
import type { TokenCounts } from '../protocol/models';

/** Dollars for a million tokens. A prompt longer than a tier's `start` has all of its tokens priced at that tier. */
type Rate = number | { base: number; tiers: { start: number; price: number }[] };

export interface Rates {
  input: Rate;
  output: Rate;
  cacheRead?: Rate | null;
  cacheWrite?: Rate | null;
  cacheWriteHour?: Rate;
}

export function promptTokensOf(counts: TokenCounts): number {
  return counts.inputTokens + counts.cacheReadTokens + counts.cacheWriteTokens;
}

/** An owner's price comes before the listed one. */
export function ownersRates(prices: ModelPrice[], model: string): Rates | undefined {
  return prices.find((price) => price.model === model);
}

export function costOf(counts: TokenCounts, rates: Rates): number {
  const prompt = promptTokensOf(counts);
  const priceAt = (rate: Rate): number =>
    typeof rate === 'number' ? rate : (rate.tiers.findLast(({ start }) => prompt > start)?.price ?? rate.base);
  const cacheWrite = rates.cacheWrite ?? rates.input;
  const hourTokens = Math.min(counts.cacheWriteHourTokens ?? 0, counts.cacheWriteTokens);
  const perMillion =
    counts.inputTokens * priceAt(rates.input) +
    counts.cacheReadTokens * priceAt(rates.cacheRead ?? rates.input) +
    (counts.cacheWriteTokens - hourTokens) * priceAt(cacheWrite) +
    hourTokens * priceAt(rates.cacheWriteHour ?? cacheWrite) +
    counts.outputTokens * priceAt(rates.output);
  return perMillion / 1e6;
}
