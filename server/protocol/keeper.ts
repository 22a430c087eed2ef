// The WebSocket between a keeper and the console. Each side skips a message that it does not know.

import * as z from 'zod';
import { budgetStateSchema } from './budgets';
import { storedSecretSchema } from './launch';
import { modelRoutesSchema } from './models';

export const PROTOCOL_VERSION = 1;
export const HEARTBEAT_MS = 1000;
export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
export const MAX_PORTS = 100;

/**
 * Sent with the upgrade request, beside `Authorization: Bearer <secret>`. With `tunnel`, the connection is a further
 * one, which answers the `open_port` or `open_shell` of that `askId`.
 */
export const KEEPER_HEADERS = {
  session: 'agent-guard-session',
  version: 'agent-guard-protocol',
  tunnel: 'agent-guard-tunnel',
};

const portSchema = z.number().int().min(1).max(65_535);

export const fromKeeperSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('heartbeat') }),
  /** Sent on connecting, so that decisions made meanwhile are sent again. */
  z.object({ type: z.literal('holding'), requestIds: z.array(z.string()) }),
  /** Journal lines. The next batch waits for `stored`. */
  z.object({ type: z.literal('reports'), lines: z.string() }),
  /** Answers `stop` when reports wait in memory: the agent has ended, and the keeper must be left to deliver them. */
  z.object({ type: z.literal('lingering') }),
  z.object({ type: z.literal('output'), data: z.string() }),
  z.object({ type: z.literal('resized'), cols: z.number(), rows: z.number() }),
  /** Answers `show`. Output that follows continues from it. */
  z.object({ type: z.literal('screen'), askId: z.number(), content: z.string(), cols: z.number(), rows: z.number() }),
  z.object({ type: z.literal('ports'), askId: z.number(), ports: z.array(portSchema).max(MAX_PORTS) }),
  /** In place of a tunnel. */
  z.object({ type: z.literal('refused'), askId: z.number(), reason: z.string() }),
  /** The last message in a shell's tunnel. */
  z.object({ type: z.literal('exited') }),
]);
export type FromKeeper = z.infer<typeof fromKeeperSchema>;

export const terminalInputSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('input'), data: z.string() }),
  z.object({
    type: z.literal('resize'),
    cols: z.number().int().min(10).max(500),
    rows: z.number().int().min(4).max(200),
  }),
]);
export type TerminalInput = z.infer<typeof terminalInputSchema>;

export const toKeeperSchema = z.discriminatedUnion('type', [
  ...terminalInputSchema.options,
  z.object({ type: z.literal('stored'), gatherMs: z.number() }),
  z.object({ type: z.literal('watched'), watched: z.boolean() }),
  z.object({ type: z.literal('show'), askId: z.number(), as: z.enum(['ansi', 'text']) }),
  z.object({
    type: z.literal('decision'),
    requestId: z.string(),
    approved: z.boolean(),
    by: z.string(),
    note: z.string().optional(),
    remember: z.boolean(),
  }),
  z.object({ type: z.literal('installed'), requestId: z.string(), outcome: z.string() }),
  z.object({ type: z.literal('allow'), fingerprint: z.string() }),
  z.object({ type: z.literal('clear_waivers') }),
  /** Takes the place of the launch's list. */
  z.object({ type: z.literal('secrets'), secrets: z.array(z.string()) }),
  z.object({ type: z.literal('model_routes'), routes: modelRoutesSchema }),
  /** The token for the project's git host, and what no push may hold. `files` are the paths of the project's. */
  z.object({
    type: z.literal('git_access'),
    token: z.string().optional(),
    secrets: z.array(storedSecretSchema),
    files: z.array(z.string()),
  }),
  z.object({ type: z.literal('budgets'), state: budgetStateSchema }),
  z.object({ type: z.literal('person_returned') }),
  z.object({ type: z.literal('list_ports'), askId: z.number() }),
  /** Its tunnel carries the bytes of one connection to that port. */
  z.object({ type: z.literal('open_port'), askId: z.number(), port: portSchema }),
  /** Its tunnel carries this protocol's terminal messages, for that person's shell. */
  z.object({ type: z.literal('open_shell'), askId: z.number(), personId: z.string() }),
  z.object({ type: z.literal('stop'), reason: z.string() }),
]);
export type ToKeeper = z.infer<typeof toKeeperSchema>;

export function readMessage<Schema extends z.ZodType>(schema: Schema, text: string): z.output<Schema> | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
