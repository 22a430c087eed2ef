import * as z from 'zod';
import { accountSchema, folderSchema } from '../protocol/account';
import { limitsSchema } from '../protocol/limits';

/** What the gateway must know of the install. The list of hosts is policy, and so in the snapshot. */
const networkSchema = z.object({ consoleUrl: z.string(), consolePort: z.number() });
export type NetworkDescription = z.infer<typeof networkSchema>;

/**
 * All that decides what a sandbox's processes can reach. The supervisor freezes it, and the sandbox's owner (a keeper
 * or an account job) opens it.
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
    /**
     * `session` is a copy-on-write view of the person's home, with this session's checkout and no other.
     * `throwaway` is a view of that, whose changes outside the checkout are lost. `person` is the real one, with no checkout.
     */
    home: z.enum(['session', 'throwaway', 'person']),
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
  limits: limitsSchema,
  /** The folder of the control group that its processes join, where the supervisor has one to give. */
  controlGroup: z.string().optional(),
});
export type SandboxDescription = z.infer<typeof sandboxSchema>;
