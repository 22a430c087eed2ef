import * as z from 'zod';
import { CONNECTION_KINDS } from '@/guard/network/connection';

/** What happened at one host and port since the last report. The console adds these up. */
export const hostCountsSchema = z.object({
  /** Well formed: a malformed name is reported as a refusal, and not counted. */
  host: z.string().max(253),
  port: z.int(),
  /** The last that it resolved to, if it was looked up. */
  address: z.string().optional(),
  /** As in its `Connect` call, so that it can be judged again. */
  kind: z.enum(CONNECTION_KINDS).optional(),
  own: z.boolean().optional(),
  /** Those that were let through. */
  connections: z.int(),
  refused: z.int(),
  bytesSent: z.number(),
  bytesReceived: z.number(),
});
export type HostCounts = z.infer<typeof hostCountsSchema>;

/** The tool call that was running when a connection was made, or that names its host. */
export const duringSchema = z.object({ callId: z.string(), tool: z.string(), summary: z.string() });
export type During = z.infer<typeof duringSchema>;
