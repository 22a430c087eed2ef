import * as z from 'zod';
import { PROVIDER_IDS } from '@/common/model-providers';

export const providerSchema = z.enum(PROVIDER_IDS);

/** Who stored a key, and so who pays for it. */
export const keyOwnerSchema = z.enum(['person', 'project', 'team']);
export type KeyOwner = z.infer<typeof keyOwnerSchema>;

/** A provider's keys, by variable, and the one base URL to which they may be sent. */
const modelRouteSchema = z.object({
  keyOwner: keyOwnerSchema,
  baseUrl: z.string(),
  keys: z.record(z.string(), z.string()),
});
export type ModelRoute = z.infer<typeof modelRouteSchema>;

export const modelRoutesSchema = z.partialRecord(providerSchema, modelRouteSchema);
export type ModelRoutes = z.infer<typeof modelRoutesSchema>;

export const modelAccessSchema = z.object({
  routes: modelRoutesSchema,
  /** What the session has in each variable that would hold a key. */
  standIns: z.record(z.string(), z.string()),
});
export type ModelAccess = z.infer<typeof modelAccessSchema>;

const tokens = z.int().min(0);

/** The first four do not overlap, whichever way the provider counts. */
export const tokenCountsSchema = z.object({
  /** Neither read from the cache nor written to it. */
  inputTokens: tokens,
  cacheReadTokens: tokens,
  cacheWriteTokens: tokens,
  /** With the model's reasoning, which is billed as output. */
  outputTokens: tokens,
  /** Those of `cacheWriteTokens` that are kept for an hour, which costs more. */
  cacheWriteHourTokens: tokens.optional(),
});
export type TokenCounts = z.infer<typeof tokenCountsSchema>;

/** What one request to a model used. A retry is another request, and one that the provider refused has none. */
export const modelUsageSchema = tokenCountsSchema.extend({
  /** Whose API was spoken. With another base URL, the model may be anyone's. */
  provider: providerSchema,
  /** As the reply names it, or else the request. */
  model: z.string().max(200),
  keyOwner: keyOwnerSchema,
  /** The reply was cut off or gave no final count, so the provider may bill more than this. */
  incomplete: z.boolean().optional(),
});
export type ModelUsage = z.infer<typeof modelUsageSchema>;
