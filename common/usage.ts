export const BUDGET_SCOPES = ['session', 'person', 'team'] as const;
export type BudgetScope = (typeof BUDGET_SCOPES)[number];

/** The share of a budget at which its person is told. */
export const WARNING_SHARE = 0.8;

export const NO_USAGE = {
  requests: 0,
  /** With those that were read from the cache or written to it. */
  inputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 0,
  /** What the requests with a known price cost. */
  pricedUsd: 0,
  unpricedRequests: 0,
  /** Those that were cut off, for which the provider may bill more than was counted. */
  incompleteRequests: 0,
};
export type UsageSums = typeof NO_USAGE;
export const USAGE_FIELDS = Object.keys(NO_USAGE) as (keyof UsageSums)[];

export interface Usage extends UsageSums {
  /** Null if any request's price is unknown. */
  costUsd: number | null;
}

export function addUsage(...parts: Partial<UsageSums>[]): UsageSums {
  const total = { ...NO_USAGE };
  for (const part of parts) for (const field of USAGE_FIELDS) total[field] += Number(part[field] ?? 0);
  return total;
}

/** Drops the noise of adding fractions, which could leave a sum just short of its budget. */
export function roundUsd(usd: number): number {
  return Math.round(usd * 1e9) / 1e9;
}

export function withCost(sums: UsageSums): Usage {
  const pricedUsd = roundUsd(sums.pricedUsd);
  return { ...sums, pricedUsd, costUsd: sums.unpricedRequests > 0 ? null : pricedUsd };
}

/** Usage is counted by the days and months of UTC. */
export function dayOf(time: Date | number): string {
  return new Date(time).toISOString().slice(0, 10);
}

export function formatUsd(usd: number): string {
  return usd > 0 && usd < 0.005 ? '<$0.01' : usd.toLocaleString('en-US', { style: 'currency', currency: 'USD' });
}

export function formatCost({ pricedUsd, unpricedRequests }: UsageSums): string {
  if (unpricedRequests === 0) return formatUsd(pricedUsd);
  return pricedUsd > 0 ? `${formatUsd(pricedUsd)} + unknown` : 'unknown';
}

export function formatTokens(count: number): string {
  return count.toLocaleString('en-US', { notation: 'compact', maximumFractionDigits: 1 });
}
