import * as z from 'zod';

/** Threads count as processes, as they do for the kernel. */
export const limitsSchema = z.object({ memoryMb: z.number(), diskMb: z.number(), processes: z.number() });
export type SessionLimits = z.infer<typeof limitsSchema>;

export const limitReachedSchema = z.object({
  /** `free_disk` is the part of the machine's disk that no session may take. */
  resource: z.enum(['memory', 'disk', 'free_disk', 'processes']),
  /** In MB, or a number of processes. */
  limit: z.number(),
  /** The names of the programs that were killed. */
  killed: z.array(z.string()),
  paused: z.boolean(),
});
export type LimitReached = z.infer<typeof limitReachedSchema>;
