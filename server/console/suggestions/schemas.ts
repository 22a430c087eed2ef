import * as z from 'zod';
import type { Suggestion } from '@/common/analytics';

export interface SuggestionsView {
  items: (Suggestion & { dismissed: boolean })[];
  /** How many calls the items were drawn from. */
  calls: number;
  /** While it is `searching`, the items are those of the search before. */
  state: 'searching' | 'done' | 'failed';
}

export const dismissalSchema = z.object({ ruleId: z.string().min(1).max(200), dismissed: z.boolean() });
export type Dismissal = z.infer<typeof dismissalSchema>;
