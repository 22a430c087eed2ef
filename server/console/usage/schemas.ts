import * as z from 'zod';
import { BUDGET_SCOPES, NO_USAGE, USAGE_FIELDS, type Usage, type UsageSums } from '@/common/usage';
import type { BudgetUse, ModelPrice } from '../../protocol/budgets';

export type { BudgetUse, ModelPrice };

const id = z.string().max(100).optional();
const day = z.iso.date('Must be a day, such as 2027-01-31');
const dayOrTime = z.union([day, z.iso.datetime({ offset: true })], 'Must be a day or a time in ISO 8601');

export const reportQuerySchema = z.object({ personId: id, projectId: id, from: day.optional(), to: day.optional() });
export type ReportQuery = z.infer<typeof reportQuerySchema>;

export const usageQuerySchema = reportQuerySchema.extend({
  sessionId: id,
  from: dayOrTime.optional(),
  to: dayOrTime.optional(),
});
export type UsageQuery = z.infer<typeof usageQuerySchema>;

/** A session's own sums, as its row holds them. */
export const storedUsageSchema: z.ZodType<UsageSums> = z.record(z.enum(USAGE_FIELDS), z.number()).catch(NO_USAGE);

export interface UsageRow extends Usage {
  /** The day, the model, or the id of the person or project. */
  key: string;
  name: string;
}

export interface UsageReport {
  total: Usage;
  days: UsageRow[];
  people: UsageRow[];
  projects: UsageRow[];
  models: UsageRow[];
}

const dollars = z.number('Must be a number').min(0).max(1e9);

export const priceSchema = z.strictObject({
  model: z.string().trim().min(1).max(200),
  input: dollars,
  output: dollars,
  cacheRead: dollars.nullable().default(null),
  cacheWrite: dollars.nullable().default(null),
});
export const priceNameSchema = priceSchema.pick({ model: true });

export const budgetSchema = z.strictObject({
  scope: z.enum(BUDGET_SCOPES),
  /** One session or person. Without it, the budget is for all that have none of their own. */
  subjectId: z.string().max(100).default(''),
  usd: dollars.nullable(),
  /** The amount in force that the caller last read. */
  replaces: dollars.nullish(),
});
export type BudgetInput = z.infer<typeof budgetSchema>;

export interface Budgets {
  /** For each session, and each person's month, that has no budget of its own. */
  sessionUsd: number | null;
  personUsd: number | null;
  /** Only owners are told. */
  team: { usd: number | null; spentUsd: number } | null;
  /** This month. A member is told only of their own. */
  people: { id: string; name: string; usd: number | null; isOwn: boolean; spentUsd: number }[];
}
