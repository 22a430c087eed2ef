import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { RunOptions } from '../run';
import type { Shell } from './shell';

export type Git = (args: string[], options?: Partial<RunOptions>) => Promise<string>;

/** The agent writes the repository's settings. Its hooks stay unrun, and its wishes for output are overruled. */
const PLAINLY = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.quotePath=false',
  'core.splitIndex=false',
  'color.ui=false',
  'gc.auto=0',
].flatMap((setting) => ['-c', setting]);

/** The mode of an entry that names another repository's commit. */
export const GITLINK = '160000';

export const OUR_IDENTITY = identity({ name: 'Agent Guard', email: 'agent-guard@localhost' });

export function identity({ name, email }: { name: string; email: string }): Record<string, string> {
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}

/** Git for exactly this repository, never one that it finds further up. */
export function gitFor(shell: Shell, gitDir: string, workTree: string): Git {
  const env = { GIT_DIR: gitDir, GIT_WORK_TREE: workTree, GIT_OPTIONAL_LOCKS: '0' };
  return withVariables((args, options) => shell(['git', ...PLAINLY, ...args], { cwd: workTree, ...options }), env);
}

export function withVariables(git: Git, env: Record<string, string>): Git {
  return (args, options) => git(args, { ...options, env: { ...env, ...options?.env } });
}

export function withSettings(git: Git, settings: string[]): Git {
  return (args, options) => git([...settings.flatMap((setting) => ['-c', setting]), ...args], options);
}

export function objectFormatOf(objectId: string): 'sha1' | 'sha256' {
  return objectId.length < 64 ? 'sha1' : 'sha256';
}

export async function withTempFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(path.join(tmpdir(), 'agent-guard-job-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** For a command that prints one line. */
export async function lineOf(output: Promise<string>): Promise<string> {
  return (await output).trim();
}

/** For a question that git answers by failing, such as whether a ref exists. */
export function lineIfAny(output: Promise<string>): Promise<string | undefined> {
  return lineOf(output).catch(() => undefined);
}

export function resolve(git: Git, name: string): Promise<string | undefined> {
  return lineIfAny(git(['rev-parse', '--quiet', '--verify', name]));
}

/** For a command run with `-z`. */
export async function fieldsOf(output: Promise<string>): Promise<string[]> {
  return (await output).split('\0').slice(0, -1);
}

export function asFields(paths: string[]): string {
  return paths.map((file) => `${file}\0`).join('');
}

/**
 * Lends an index file that starts as `original` and can change without it. It keeps the original's time, by
 * which git tells which files may have changed within the second in which it was written.
 */
export async function withScratchIndex<Result>(
  folder: string,
  original: string | undefined,
  work: (file: string) => Promise<Result>,
): Promise<Result> {
  const file = path.join(folder, `index-${randomUUID()}`);
  mkdirSync(folder, { recursive: true });
  if (original && existsSync(original)) cpSync(original, file, { preserveTimestamps: true, dereference: true });
  try {
    return await work(file);
  } finally {
    for (const leftover of [file, `${file}.lock`]) rmSync(leftover, { force: true });
  }
}
