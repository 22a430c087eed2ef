import type { z } from 'zod';
import type { Reading } from '../shell';
import type { Finding } from '../types';
import type { World } from '../world';

/** A built-in analysis. It only finds things; the rule that names it chooses the action. */
export interface Check<Options = unknown> {
  id: string;
  /** What it finds, in plain words. */
  title: string;
  /** Parses a rule's `options`, or `{}` where it has none. The editor builds its form from the descriptions. */
  options: z.ZodType<Options>;
  inspect(reading: Reading, options: Options, world: World): Finding[];
}

export function defineCheck<Options>(check: Check<Options>): Check<Options> {
  return check;
}
