import * as z from 'zod';
import type { LineCounts } from '@/common/analytics';

export interface Progress {
  done: number;
  total: number;
}

export const importQuerySchema = z.object({ name: z.string().trim().max(200).optional() });

export interface ImportReport extends LineCounts {
  /** The calls that were not there already. */
  added: number;
  /** The calls that were there without a result, and now have one. */
  completed: number;
}
