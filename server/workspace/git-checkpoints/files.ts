// Paths here are bytes, held as Latin-1 text, because a file's name need not be UTF-8.
import { lstatSync, type Stats } from 'node:fs';
import path from 'node:path';
import { asFields, fieldsOf, type Git } from '../git';
import type { SessionRepo } from '../session-repo';

export function listPaths(git: Git, args: string[]): Promise<string[]> {
  return fieldsOf(git(args, { encoding: 'latin1' }));
}

export async function feedPaths(git: Git, args: string[], paths: string[]): Promise<void> {
  if (paths.length > 0) await git([...args, '-z', '--stdin'], { encoding: 'latin1', input: asFields(paths) });
}

/** Tracked files, and untracked ones that are not ignored. */
export function listWorkingFiles({ git }: SessionRepo): Promise<string[]> {
  return listPaths(git, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
}

export function onDisk({ workspace }: SessionRepo, file: string): string | Buffer {
  // A plain name needs no bytes of its own, and there are many.
  if (!/[\x80-\xff]/.test(file)) return `${workspace}/${file}`;
  return Buffer.concat([Buffer.from(`${workspace}/`), Buffer.from(file, 'latin1')]);
}

export function statOf(repo: SessionRepo, file: string): Stats | undefined {
  try {
    return lstatSync(onDisk(repo, file), { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Innermost first. */
export function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === '.' ? [] : [folder, ...foldersAbove(folder)];
}

/** The permissions that git gives a file like this one. */
export function usualMode(mode: number, umask: number): number {
  return (mode & 0o100 ? 0o777 : 0o666) & ~umask;
}
