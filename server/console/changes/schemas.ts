import * as z from 'zod';
import type { AccountJobResult } from '../../protocol/account-jobs';
import { textSchema } from '../http/schemas';

export type { DiffView, FileChange } from '../../protocol/account-jobs';

export const pushSchema = z.object({ message: textSchema(10).trim().optional() });

export type ChangesView = AccountJobResult<'changes'> & {
  baseCommit: string;
  /** Null for a project with no remote, which offers a patch. */
  remote: { repository: string; pullRequestUrl: string } | null;
};

export type CheckpointView = { parts: AccountJobResult<'showCheckpoint'> };
