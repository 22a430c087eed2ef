import * as z from 'zod';
import { accountSchema, folderSchema } from '../protocol/account';

/** What the gateway must know of the install. The list of hosts is policy, and so in the snapshot. */
const networkSchema = z.object({ consoleUrl: z.string(), consolePort: z.number() });
export type NetworkDescription = z.infer<typeof networkSchema>;

/**
 * All that decides what a sandbox's processes can reach. The supervisor freezes it, and the sandbox's owner (a keeper
 * or an account job) opens it. Mounts are here. The network and the limits each take a field beside them.
 */
export const sandboxSchema = z.object({
  /** The session's, or the job's. */
  id: z.uuid(),
  backEnd: z.enum(['namespaces', 'account']),
  account: accountSchema,
  data: z.string(),
  installId: z.string(),
  /** Absent where the sandbox has the machine's network. */
  network: networkSchema.optional(),
  mounts: z.object({
    /** The checkout, relative to the home. */
    folder: folderSchema,
    /** The folder that is its /tmp. Without one, /tmp is in memory. */
    tmp: z.string().optional(),
    /** Of the data folder and /run, it sees only these. */
    readable: z.array(z.string()),
    /** The same, for folders in which the owner writes while it is root. */
    writable: z.array(z.string()),
    /** Read-only folders that take another's place, as a CLI's managed settings do. */
    replaced: z.array(z.object({ folder: z.string(), by: z.string() })),
  }),
});
export type SandboxDescription = z.infer<typeof sandboxSchema>;
