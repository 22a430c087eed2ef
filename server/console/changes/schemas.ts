import * as z from 'zod';
import type { ErrandResult } from '../../protocol/errand';
import { textSchema } from '../http/schemas';

export type { DiffView, FileChange } from '../../protocol/errand';

export const pushSchema = z.object({ message: textSchema(10).trim().optional() });

export type ChangesView = ErrandResult<'changes'> & {
  baseCommit: string;
  /** Null for a project with no remote, which offers a patch. */
  remote: { repository: string; pullRequestUrl: string } | null;
};

export type CheckpointView = { parts: ErrandResult<'showCheckpoint'> };
