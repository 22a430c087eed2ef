import * as z from 'zod';
import { CONNECT_TOOL } from '@/common/policy/names';
import type { ToolCall } from '../types';

/**
 * Why a connection is made. The gateway knows that from the moment, not from the process:
 * - `set_up`: the project's set-up command is running.
 * - `fetch`: a call of the CLI's own fetch tool is running, and its address has this host and port.
 * - `process`: anything else.
 */
export const CONNECTION_KINDS = ['process', 'set_up', 'fetch'] as const;
export type ConnectionKind = (typeof CONNECTION_KINDS)[number];

/** The input of a `Connect` call. It holds all that the verdict rests on, so a recorded one can be judged again. */
export const connectionSchema = z.object({
  /** The name that the program asked for, or the address that it dialled. */
  host: z.string(),
  port: z.int().min(0).max(65_535),
  /** What the name resolved to. A name is judged without it first, and is looked up only if it is allowed. */
  address: z.string().optional(),
  kind: z.enum(CONNECTION_KINDS).default('process'),
  /** One of the session's own hosts: see `ownHosts`. */
  own: z.boolean().optional(),
  /** SSH to the project's git host. */
  gitSsh: z.boolean().optional(),
  /** Set where the address is one of this machine's, or the destination is the console. */
  leadsTo: z.enum(['machine', 'console']).optional(),
});
export type Connection = z.infer<typeof connectionSchema>;

export type Endpoint = Pick<Connection, 'host' | 'port'>;

export function connectCall(connection: Connection, cwd: string): ToolCall {
  return { tool: CONNECT_TOOL, input: { ...connection }, cwd };
}

export function connectionOf({ tool, input }: Pick<ToolCall, 'tool' | 'input'>): Connection | undefined {
  return tool === CONNECT_TOOL ? connectionSchema.safeParse(input).data : undefined;
}
