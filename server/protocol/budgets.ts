import * as z from 'zod';
import { BUDGET_SCOPES } from '@/common/usage';

/** An owner's price for a model, in dollars for a million tokens. Without a price of its own, the cache costs as input. */
export const modelPriceSchema = z.object({
  model: z.string(),
  input: z.number(),
  output: z.number(),
  cacheRead: z.number().nullable(),
  cacheWrite: z.number().nullable(),
});
export type ModelPrice = z.infer<typeof modelPriceSchema>;

export const budgetUseSchema = z.object({ scope: z.enum(BUDGET_SCOPES), usd: z.number(), spentUsd: z.number() });
export type BudgetUse = z.infer<typeof budgetUseSchema>;

/** All that a keeper needs to hold its session to the budgets, with or without the console. */
export const budgetStateSchema = z.object({
  /** How many of the session's requests the console has stored, over all its runs, and what those cost. */
  requests: z.number(),
  spentUsd: z.number(),
  sessionUsd: z.number().optional(),
  /** A monthly budget that is used up, and when its month ends. */
  usedUp: z.object({ budget: budgetUseSchema, until: z.number() }).optional(),
  prices: z.array(modelPriceSchema),
});
export type BudgetState = z.infer<typeof budgetStateSchema>;
