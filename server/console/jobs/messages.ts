import type { Progress } from '../history/schemas';

/** What a program can be asked to do, by name. */
export type JobTable = Record<string, (input: never, tell: (progress: Progress) => void) => unknown>;
export type JobInput<Job extends JobTable[string]> = Parameters<Job>[0];
export type JobResult<Job extends JobTable[string]> = Awaited<ReturnType<Job>>;

export interface JobRequest {
  name: string;
  input: unknown;
}

/** Any number of progress reports, then a result or an error. */
export type JobReply = { progress: Progress } | { result: unknown } | { error: unknown };
