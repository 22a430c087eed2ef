import * as z from 'zod';
import type { Action } from '@/common/actions';
import type { Advice, Counts } from '@/common/analytics';

export const healthQuerySchema = z.object({ days: z.coerce.number().int().min(1).max(366).default(30) });

export interface RuleHealth extends Counts {
  id: string;
  action: Action;
  title?: string;
  why?: string;
  pack?: string;
  /** Its `meta.added`, or else when it came into force here. */
  added: string;
  lastHitAt: string | null;
  /** One number for each day of the period, oldest first. */
  dailyHits: number[];
  advice: Advice;
}

export interface LibrarySize {
  at: string;
  own: number;
  builtIn: number;
}

export interface HealthView {
  /** The period's first day, in UTC. */
  from: string;
  calls: number;
  rules: RuleHealth[];
  /** After each save, oldest first. */
  library: LibrarySize[];
}
