import * as z from 'zod';
import type { Usage } from '@/common/usage';
import { PERMISSION_MODES, type PermissionMode } from '@/guard/agents/adapter';
import type { AccountJobResult } from '../../protocol/account-jobs';
import type { CheckpointState } from '../../protocol/checkpoints';
import type { LimitReached, SessionLimits } from '../../protocol/limits';
import type { KeyOwner } from '../../protocol/models';
import { lineSchema, numberedPageQuerySchema, pageQuerySchema, textSchema } from '../http/schemas';
import { EVENT_TYPES } from './event-types';

export type { TerminalInput } from '../../protocol/keeper';
export type { Snapshot } from '../../protocol/snapshot';
export type * from './event-types';

export const SESSION_STATES = ['starting', 'working', 'needs_you', 'idle', 'stopped', 'failed', 'interrupted'] as const;
export type SessionState = (typeof SESSION_STATES)[number];

export const newSessionSchema = z.object({
  projectId: z.string().max(100),
  agent: z.string().max(100),
  /** The guarded shell gets its lines in one variable, which Linux limits to 128 kB. */
  prompt: textSchema(100).optional(),
  name: lineSchema(80).optional(),
  baseBranch: z
    .string()
    .trim()
    .regex(/^\w[^\s~^:?*[\\\p{Cc}]{0,199}$/u, 'Must be the name of a branch')
    .optional(),
  model: z
    .string()
    .trim()
    .regex(/^\w[\w.:/@[\]-]{0,99}$/, 'Must be the name of a model')
    .optional(),
  permissionMode: z.enum(PERMISSION_MODES).default('bypass'),
  readOnlyDb: z.boolean().default(false),
  /** Logs every verdict and enforces none. Owners only. */
  dryRun: z.boolean().default(false),
});
export type NewSession = z.infer<typeof newSessionSchema>;

export const resumeSchema = z.object({ prompt: newSessionSchema.shape.prompt });

export const deleteQuerySchema = z.object({
  /** Loses whatever there is. */
  force: z.stringbool().default(false),
  /** Loses the unsaved work with this fingerprint, and no other. */
  confirm: z.string().max(64).optional(),
});
export type DeleteQuery = z.infer<typeof deleteQuerySchema>;
export type UnsavedWork = AccountJobResult<'unsavedWork'>;

export const sessionQuerySchema = pageQuerySchema.extend({
  group: z.enum(['running', 'ended']).optional(),
  state: z.enum(SESSION_STATES).optional(),
  personId: z.string().max(100).optional(),
  projectId: z.string().max(100).optional(),
  agent: z.string().max(100).optional(),
  search: z.string().trim().max(200).optional(),
});
export type SessionQuery = z.infer<typeof sessionQuerySchema>;

export const eventQuerySchema = numberedPageQuerySchema.extend({
  /** Event types, split by commas. */
  types: z
    .string()
    .transform((types) => [...new Set(types.split(','))])
    .pipe(z.array(z.enum(EVENT_TYPES)))
    .optional(),
  /** Only these events, split by commas: for calls that were still running when last read. */
  ids: z
    .string()
    .regex(/^\d{1,15}(,\d{1,15}){0,99}$/, 'Must be up to 100 event ids, split by commas')
    .optional(),
});
export type EventQuery = z.infer<typeof eventQuerySchema>;

export interface DoingNow {
  text: string;
  tone: 'amber' | 'plain';
  /** For a block, so that a page can keep "4m ago" current. */
  block?: { at: string; summary: string };
  /** When the note will give way by itself. */
  until?: string;
}

export interface SessionView {
  id: string;
  name: string;
  state: SessionState;
  doingNow: DoingNow;
  agent: string;
  model: string | null;
  permissionMode: PermissionMode;
  readOnlyDb: boolean;
  dryRun: boolean;
  personId: string;
  personName: string;
  /** Null for a terminal that only signs in to a CLI, and once the project has been removed. */
  projectId: string | null;
  projectName: string | null;
  account: string | null;
  /** False when it runs on its account alone. */
  namespaces: boolean;
  /** Whose model key the agent has. Null if it has none, as on a login, and so is not metered. */
  keyOwner: KeyOwner | null;
  /** Over all its runs. */
  usage: Usage;
  branch: string;
  baseBranch: string | null;
  /** Null until the project is checked out. */
  baseCommit: string | null;
  workspace: string | null;
  revision: number;
  currentRevision: number;
  snapshotHash: string;
  guardSilent: boolean;
  /** Those of its latest run. Null if that was started by a version without limits. */
  limits: SessionLimits | null;
  pausedAtLimit: LimitReached | null;
  /** Null until its first checkpoint. */
  checkpoints: CheckpointState | null;
  blockCount: number;
  createdAt: string;
  /** The latest launch or resume. */
  startedAt: string;
  endedAt: string | null;
  /** A deleted session has no files, and cannot be resumed. */
  deletedAt: string | null;
}

/** What a terminal's socket sends. It takes `TerminalInput`, and closes whenever the viewer should reconnect. */
export type TerminalMessage =
  /** Replaces all that is shown. */
  | { type: 'screen'; content: string; cols: number; rows: number; ended: boolean }
  | { type: 'output'; data: string }
  /** Only from a shell. */
  | { type: 'exited' }
  | { type: 'resized'; cols: number; rows: number };
