// What the gateway sees on its way to the git host, as calls. Each holds the command that would do the same, which the
// rules read as they read any other. It also holds all else that the verdict rests on, so it can be judged again.
import { join } from 'shlex';
import * as z from 'zod';
import { GIT_API_TOOL, PUSH_TOOL } from '@/common/policy/names';
import type { ToolCall } from '../types';

export const BRANCH_PREFIX = 'refs/heads/';
export const TAG_PREFIX = 'refs/tags/';

/** The input of a `Push` call: one ref of a push. */
const pushedRefSchema = z.object({
  command: z.string(),
  ref: z.string(),
  change: z.enum(['create', 'update', 'rewrite', 'delete']),
  /** The id that the ref would have. */
  tip: z.string().optional(),
  /** Set for any repository but the project's. */
  otherRepository: z.string().optional(),
  /** The session's branch, or one that the session created. */
  own: z.boolean(),
  /** One line for each of the latest new commits. */
  commits: z.string().optional(),
  /** Says which secret the commits hold. */
  leak: z.string().optional(),
});
export type PushedRef = z.infer<typeof pushedRefSchema>;

/** The input of a `GitApi` call: a request that changes something through the git host's API. */
const apiWriteSchema = z.object({
  command: z.string(),
  /** `routine` is work on pull requests, issues and comments. */
  effect: z.enum(['routine', 'merge', 'delete', 'release', 'settings', 'unknown']),
  /** The method and the path, or the GraphQL mutations. */
  request: z.string(),
  body: z.string().optional(),
  leak: z.string().optional(),
});
export type ApiWrite = z.infer<typeof apiWriteSchema>;

export function pushCall(pushed: Omit<PushedRef, 'command'>, options: string[], cwd: string): ToolCall {
  const { ref, change, otherRepository = 'origin' } = pushed;
  // A bare name is how people write a branch, in their commands and so in their rules.
  const target = /^refs\/heads\/(?!refs\/|heads\/|[+-])(.+)/.exec(ref)?.[1] ?? ref;
  const command = join([
    ...['git', 'push', ...options.flatMap((option) => ['-o', option])],
    // The wire does not show whether there was a lease. The server does check that the ref has not moved since.
    ...(change === 'rewrite' ? ['--force-with-lease'] : []),
    otherRepository,
    ...(change === 'delete' ? ['--delete', target] : [target]),
  ]);
  return { tool: PUSH_TOOL, input: { command, ...pushed }, cwd };
}

export function apiCall(write: ApiWrite, cwd: string): ToolCall {
  return { tool: GIT_API_TOOL, input: { ...write }, cwd };
}

export function pushedRefOf({ tool, input }: ToolCall): PushedRef | undefined {
  return tool === PUSH_TOOL ? pushedRefSchema.parse(input) : undefined;
}

export function apiWriteOf({ tool, input }: ToolCall): ApiWrite | undefined {
  return tool === GIT_API_TOOL ? apiWriteSchema.parse(input) : undefined;
}
