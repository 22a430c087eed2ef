// What the console has done as a person's account. The account can tamper with an answer, so each is parsed and bounded.
import * as z from 'zod';
import { CHECKOUT_LIMITS } from '@/common/limits';
import { folderSchema } from './account';
import { checkpointIdSchema, leftOutSchema, restoredSchema } from './checkpoints';
import { gitAccessSchema, storedSecretSchema, variablesSchema } from './launch';

export const objectIdSchema = z.string().regex(/^[0-9a-f]{40,64}$/);
const line = z.string().max(5000);
const count = z.number().int().min(0);

const inCheckout = z.object({
  folder: folderSchema,
  baseCommit: objectIdSchema,
  /** The paths of the project's files. */
  files: z.array(z.string()),
});
export type InCheckout = z.infer<typeof inCheckout>;

const checkpointRange = { checkpoint: checkpointIdSchema.or(objectIdSchema), until: checkpointIdSchema.optional() };

const fileChangeSchema = z.object({
  path: line,
  oldPath: line.optional(),
  status: z.enum(['added', 'deleted', 'renamed', 'modified']),
  /** Absent for a binary file, or one that is too large to read. */
  lines: z.object({ added: count, removed: count }).optional(),
  /** Absent where it would be too long. */
  diff: z.string().max(CHECKOUT_LIMITS.diffLength).optional(),
  /** A file of secrets, whose lines are never shown. */
  secret: z.boolean().optional(),
});
export type FileChange = z.infer<typeof fileChangeSchema>;

const diffSchema = z.object({ files: z.array(fileChangeSchema).max(CHECKOUT_LIMITS.files), fileCount: count });
export type DiffView = z.infer<typeof diffSchema>;

export const ACCOUNT_JOBS = {
  signedIn: { input: z.object({}), result: z.record(z.string().max(100), z.boolean()) },
  /** The default branch comes first. */
  listBranches: { input: z.object({}), result: z.array(line).max(CHECKOUT_LIMITS.branches) },
  changes: {
    input: inCheckout.extend({ branch: z.string() }),
    result: diffSchema.extend({
      /** The subjects of the latest commits since the start. */
      commits: z.array(line).max(CHECKOUT_LIMITS.commits),
      uncommitted: z.boolean(),
      /** Whether the session's branch is on the server, and whether it has every commit. */
      pushed: z.enum(['never', 'behind', 'all']),
      /** Secret files. */
      leftOut: z.array(line).max(CHECKOUT_LIMITS.files),
      /** Submodules and nested repositories that are new or have changes. No push or patch takes their files. */
      repositories: z.array(line).max(CHECKOUT_LIMITS.files),
    }),
  },
  /** In base64, since files need not be UTF-8. */
  patch: { input: inCheckout, result: z.base64().max(CHECKOUT_LIMITS.patchMb * 1.4e6) },
  push: {
    input: inCheckout.extend({ branch: z.string(), message: z.string() }),
    result: z.object({ commit: objectIdSchema }),
  },
  showCheckpoint: {
    input: inCheckout.extend(checkpointRange),
    result: z.object({
      parts: z.array(diffSchema.extend({ title: line })).max(CHECKOUT_LIMITS.stashes + 1),
      /** Whether commits, branches or stashes changed. */
      git: z.boolean(),
      leftOut: z.array(leftOutSchema).max(CHECKOUT_LIMITS.files),
    }),
  },
  restore: {
    input: inCheckout.extend({
      ...checkpointRange,
      paths: z.array(z.string()).optional(),
      /** The person's name, for the agent. */
      by: z.string(),
      leaveOut: z.array(z.string()).optional(),
    }),
    result: restoredSchema,
  },
  unsavedWork: {
    input: inCheckout.extend({ branch: z.string() }),
    result: z.object({
      /** In words, one for each kind and repository. */
      items: z.array(line).max(CHECKOUT_LIMITS.unsavedItems),
      /** Changes whenever that work does. */
      fingerprint: z.string().max(64),
    }),
  },
  removeCheckout: { input: z.object({ folder: folderSchema, mirrorOf: z.uuid().optional() }), result: z.null() },
};
export type AccountJobName = keyof typeof ACCOUNT_JOBS;
export type AccountJobInput<Name extends AccountJobName> = z.infer<(typeof ACCOUNT_JOBS)[Name]['input']>;
export type AccountJobResult<Name extends AccountJobName> = z.infer<(typeof ACCOUNT_JOBS)[Name]['result']>;

export type StoredSecret = z.infer<typeof storedSecretSchema>;

/** The console parses it before sending, so that the job's process need not load zod. */
export const accountJobSchema = z.object({
  name: z.keyof(z.object(ACCOUNT_JOBS)),
  input: z.unknown(),
  git: gitAccessSchema,
  variables: variablesSchema,
  secrets: z.array(storedSecretSchema),
  /** Only for a job that talks to the git host: the session's rules about connections. Any other has no network. */
  networkRules: z.array(z.unknown()).optional(),
});
export type AccountJob = z.infer<typeof accountJobSchema>;

export const accountJobReplySchema = z.union([
  z.object({ failure: line, needsToken: z.boolean() }),
  z.object({ result: z.unknown() }),
]);
export type AccountJobReply = z.infer<typeof accountJobReplySchema>;
