import * as z from 'zod';
import { LEFT_OUT_REASONS, type LeftOutReason } from '@/common/checkpoints';

const count = z.number().int().min(0);
const path = z.string().max(5000);

export const checkpointIdSchema = z.string().regex(/^[0-9a-f]{10}$/);

export const leftOutSchema = z.object({ path, reason: z.enum(Object.keys(LEFT_OUT_REASONS) as LeftOutReason[]) });

/** How far a session's latest checkpoint can be relied on. */
export const checkpointStateSchema = z.object({
  /** Why the last one could not be saved. */
  failure: z.string().optional(),
  /** The first few, starting with what cannot be rebuilt. */
  leftOut: z.array(leftOutSchema),
  leftOutCount: count,
});
export type CheckpointState = z.infer<typeof checkpointStateSchema>;

/** What one call changed. */
export const callChangesSchema = z.object({
  /** The checkpoint that was saved when it ended. */
  after: z.string(),
  files: count,
  /** Absent where there are too many files to count. */
  lines: z.object({ added: count, removed: count }).optional(),
  /** Whether commits, branches or stashes changed. */
  git: z.boolean(),
  /** Other calls ran at the same time, and their changes may be among these. */
  overlapped: z.boolean(),
  /** Work that it deleted or emptied without naming it. */
  lost: z.array(z.string()).optional(),
});
export type CallChanges = z.infer<typeof callChangesSchema>;

export const restoredSchema = z.object({
  /** Restoring this checkpoint takes the restore back. */
  previous: z.string().max(64),
  /** The first of the files that changed. */
  files: z.array(path).max(20),
  fileCount: count,
  git: z.boolean(),
  movedAside: z.array(path).max(20),
});
