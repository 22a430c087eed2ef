// The price list takes 20 MB, so load this only when a price is needed. It is the bundled list, and is never fetched.
import { calcPrice } from '@pydantic/genai-prices';
import type { Rates } from './cost';

/** Undefined for a model with no known price for its tokens. */
export function listedRates(provider: string, model: string, timestamp: Date): Rates | undefined {
  // Behind another base URL, one provider's API may serve another's model.
  const listed = calcPrice({}, model, { providerId: provider, timestamp }) ?? calcPrice({}, model, { timestamp });
  const price = listed?.model_price;
  if (price?.input_mtok === undefined) return undefined;
  return {
    input: price.input_mtok,
    // A model for embeddings has no output.
    output: price.output_mtok ?? 0,
    cacheRead: price.cache_read_mtok,
    cacheWrite: price.cache_write_mtok,
    cacheWriteHour: price.cache_write_1h_mtok,
  };
}
