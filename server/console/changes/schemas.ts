import * as z from 'zod';
import { CHECKPOINT_LIMITS } from '@/common/checkpoints';
import type { AccountJobResult } from '../../protocol/account-jobs';
import { textSchema } from '../http/schemas';

export type { DiffView, FileChange } from '../../protocol/account-jobs';

export const pushSchema = z.object({ message: textSchema(10).trim().optional() });

export type ChangesView = AccountJobResult<'changes'> & {
  baseCommit: string;
  /** Null for a project with no remote, which offers a patch. */
  remote: { repository: string; pullRequestUrl: string } | null;
};

export interface CheckpointItem {
  id: string;
  at: string;
  /** The call before which it was saved. */
  callId?: string;
}

export type CheckpointView = AccountJobResult<'showCheckpoint'>;

export const untilSchema = z.object({ until: z.string().max(64).optional() });

const pathSchema = textSchema(4)
  .min(1, 'Required')
  .refine((path) => !/^\/|(?:^|\/)\.\.(?:\/|$)/.test(path), 'Must be a path from the top of the checkout');

export const restoreSchema = untilSchema.extend({
  paths: z.array(pathSchema).min(1, 'Name at least one').max(CHECKPOINT_LIMITS.paths).optional(),
});
export type RestoreRequest = z.infer<typeof restoreSchema>;
export type Restored = AccountJobResult<'restore'>;
