// How `agent-guard` in a session talks to its keeper: one JSON request up to a half-close, and one reply.
import * as z from 'zod';
import { CHECKPOINT_LIMITS } from '@/common/checkpoints';

/** Set by the `agent-guard` script on a session's PATH. */
export const SESSION_VARIABLES = { socket: 'AGENT_GUARD_SESSION_SOCKET', checkout: 'AGENT_GUARD_SESSION_CHECKOUT' };

export const commandSchema = z.discriminatedUnion('name', [
  z.object({ name: z.literal('checkpoints') }),
  z.object({
    name: z.literal('undo'),
    checkpoint: z.string().optional(),
    /** From the top of the checkout. */
    paths: z.array(z.string()).max(CHECKPOINT_LIMITS.paths).optional(),
  }),
]);

export type CommandReply = { text: string } | { failure: string };
