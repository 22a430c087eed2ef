import * as z from 'zod';
import { objectIdSchema } from '../../protocol/account-jobs';
import type { Git } from '../git';

/** What git keeps in its folder while a merge or the like is unfinished. */
export const MARKS = ['MERGE_HEAD', 'MERGE_MSG', 'MERGE_MODE', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'] as const;

/** A checkpoint is a commit. Its tree is the working tree, and its message is this. */
const manifestSchema = z.object({
  head: objectIdSchema.optional(),
  /** Absent for a detached HEAD. */
  branch: z.string().startsWith('refs/').optional(),
  index: z.object({ blob: objectIdSchema, mtimeMs: z.number() }).optional(),
  /** Newest first. */
  stashes: z.array(z.object({ commit: objectIdSchema, subject: z.string() })),
  marks: z.partialRecord(z.enum(MARKS), z.string()),
  umask: z.number(),
  /** The permissions that `umask` does not explain. Git itself keeps only whether a file is executable. */
  modes: z.array(z.tuple([z.string(), z.number()])),
});
export type Manifest = z.infer<typeof manifestSchema>;

export async function readManifest(store: { git: Git }, id: string): Promise<Manifest> {
  const message = await store.git(['log', '-1', '--format=%B', `refs/checkpoints/${id}`, '--']).catch(() => {
    throw new Error("This checkpoint is no longer in the account's home.");
  });
  return manifestSchema.parse(JSON.parse(message));
}
