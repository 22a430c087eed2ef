import * as z from 'zod';
import type { ErrorCode } from '../errors';
import type { Settings } from '../settings';
import { folderSchema } from './account';
import { launchSchema } from './launch';

const id = z.uuid();
/** Debian's own rule for names. A final `-` would tell apt to remove the package. */
export const packageNameSchema = z.string().regex(/^[a-z0-9][a-z0-9+.-]{0,98}[a-z0-9+]$/);

/** All that the console may ask of root. */
export const OPERATION_SCHEMAS = {
  startKeeper: z.object({ personId: id, launch: launchSchema }),
  /** Kills the session's processes, and returns what is left in its journal. */
  endSession: z.object({ sessionId: id }),
  removeSessionTmp: z.object({ sessionId: id }),
  removeSessionFiles: z.object({ sessionId: id }),
  removeSessionHome: z.object({ personId: id, folder: folderSchema }),
  /** Ends those that the database does not know, as after going back to a backup. */
  removeStraySessions: z.object({ running: z.array(id) }),
  /** Runs dist/account-job.js as the person's account. With `folder`, its programs run in that session's sandbox. */
  runAccountJob: z.object({
    personId: id,
    job: z.unknown(),
    folder: folderSchema.optional(),
    evenIfRetired: z.boolean().optional(),
  }),
  /** The same, for a job whose reply is kept until `removeJobReply`. */
  runDurableJob: z.object({ id, personId: id, job: z.unknown(), folder: folderSchema }),
  awaitDurableJob: z.object({ id }),
  removeJobReply: z.object({ id }),
  bundleRepository: z.object({ projectId: id, folder: z.string().startsWith('/') }),
  removeBundle: z.object({ projectId: id }),
  installAgent: z.object({ agent: z.string(), version: z.enum(['tested', 'latest']) }),
  installPackages: z.object({ names: z.array(packageNameSchema).min(1).max(50) }),
  retireAccount: z.object({ personId: id }),
};

export type OperationName = keyof typeof OPERATION_SCHEMAS;
export type OperationInput<Name extends OperationName> = z.infer<(typeof OPERATION_SCHEMAS)[Name]>;

interface Answers {
  startKeeper: { account: string; namespaces: boolean };
  endSession: { journal: string; log: string };
  awaitDurableJob: string;
  installAgent: { version: string };
  installPackages: { versions: string[] };
}
export type OperationResults = { [Name in OperationName]: Name extends keyof Answers ? Answers[Name] : unknown };

/** A connection carries one operation up to its half-close, then these back as JSON lines. */
export type OperationMessage =
  | { type: 'progress'; text: string }
  | { type: 'done'; result: unknown }
  | { type: 'failed'; code: ErrorCode; message: string };

/** What `serve` tells the console that it starts. */
export interface ConsoleStart {
  settings: Settings;
  installId: string;
  /** Absent without root, when no session can be launched. */
  supervisor?: { namespaces: boolean; namespacesFault?: string };
}
