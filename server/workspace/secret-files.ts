import { appendFileSync, existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readBoundedFile } from '@/guard/files';
import type { InCheckout } from '../protocol/account-jobs';
import { asFields, fieldsOf, type Git } from './git';
import type { SessionRepo } from './session-repo';

const MAX_LIST_BYTES = 4e6;

/** Set-up commands often write these. They count as secret unless the repository tracks them. */
const ENV_FILES = { patterns: ['.env', '.env.local', '.env.*.local'], paths: /(^|\/)\.env((\.[^/]+)?\.local)?$/ };

export type IsSecret = (file: string) => boolean;

/** Writes the project's files and hides them from git. Unless `afresh`, one that is already there stays as it is. */
export async function placeFiles(repo: SessionRepo, files: Record<string, string>, afresh: boolean): Promise<void> {
  const given = givenFiles(repo);
  const due = Object.entries(files).filter(
    ([file]) => afresh || !given.includes(file) || !existsSync(path.join(repo.workspace, file)),
  );
  const paths = due.map(([file]) => file);
  appendLines(listOfGiven(repo), paths);
  if (existsSync(repo.gitDir)) {
    appendLines(path.join(repo.gitDir, 'info/exclude'), [...ENV_FILES.patterns, ...paths.map((file) => `/${file}`)]);
    const tracked = paths.length > 0 ? await fieldsOf(repo.git(['ls-files', '-z', '--', ...paths])) : [];
    if (tracked.length > 0)
      await repo.git(['update-index', '--skip-worktree', '-z', '--stdin'], { input: asFields(tracked) });
  }
  for (const [file, content] of due) writeInside(repo.workspace, file, content);
}

/** The project's files, with those that it had when this checkout was set up. */
export function projectFiles(repo: SessionRepo, { files }: InCheckout): string[] {
  return [...new Set([...files, ...givenFiles(repo)])];
}

export async function secretFileTest(repo: SessionRepo, checkout: InCheckout, git: Git = repo.git): Promise<IsSecret> {
  const given = new Set(projectFiles(repo, checkout));
  const tracked = new Set(await fieldsOf(git(['ls-tree', '-rz', '--name-only', checkout.baseCommit])));
  return (file) => given.has(file) || (ENV_FILES.paths.test(file) && !tracked.has(file));
}

/** A link in the repository must not carry a secret to another place. */
function writeInside(workspace: string, file: string, content: string): void {
  const target = path.join(workspace, file);
  for (let folder = path.dirname(target); folder !== workspace; folder = path.dirname(folder)) {
    if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
      throw new Error(
        `The project's file ${file} cannot be written: ${path.relative(workspace, folder)} is not a folder.`,
      );
  }
  if (lstatSync(target, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`The project's file ${file} cannot be written: the repository has a folder there.`);
  mkdirSync(path.dirname(target), { recursive: true });
  rmSync(target, { force: true });
  writeFileSync(target, content, { mode: 0o600, flag: 'wx' });
}

function listOfGiven(repo: SessionRepo): string {
  return path.join(repo.state, 'files');
}

function givenFiles(repo: SessionRepo): string[] {
  return linesIn(listOfGiven(repo));
}

function linesIn(file: string): string[] {
  return existsSync(file) ? readBoundedFile(file, MAX_LIST_BYTES).split('\n').filter(Boolean) : [];
}

function appendLines(file: string, lines: string[]): void {
  const present = linesIn(file);
  mkdirSync(path.dirname(file), { recursive: true });
  appendFileSync(file, lines.map((line) => (present.includes(line) ? '' : `\n${line}\n`)).join(''));
}
