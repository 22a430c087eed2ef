import * as z from 'zod';
import type { BacktestReport } from '@/common/analytics';
import type { Progress } from '../history/schemas';

export const backtestSchema = z.object({
  guardrails: z.unknown().optional(),
  approvals: z.unknown().optional(),
  network: z.unknown().optional(),
  /** Every recorded call, and not only the latest. */
  all: z.boolean().optional(),
});
export type BacktestInput = z.infer<typeof backtestSchema>;

export type BacktestState =
  | ({ state: 'running' } & Progress)
  /** `sessionNames` leaves out imported sessions. */
  | { state: 'done'; report: BacktestReport; sessionNames: Record<string, string> }
  | { state: 'cancelled' | 'failed' };

export type BacktestView = { id: string } & BacktestState;
