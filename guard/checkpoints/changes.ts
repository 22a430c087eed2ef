import type { Contents } from './contents';
import type { Change, Entry } from './entries';
import { lineDiff, textsOf } from './line-diff';
import { Pace } from './pace';
import { gitFolderOf, isGitBookkeeping } from './paths';

/** Past this many files, lines are not counted. */
const COUNTED_FILES = 300;

export interface ChangeSummary {
  files: number;
  lines?: { added: number; removed: number };
  /** Whether commits, branches or stashes changed. */
  git: boolean;
}

/** Without folders, git's own files, and what can be rebuilt. */
export function fileChanges(changes: Change[]): Change[] {
  const isFile = (entry?: Entry): boolean =>
    Boolean(entry && entry.kind !== 'folder' && entry.content !== 'rebuildable');
  return changes.filter(({ path, from, to }) => gitFolderOf(path) === undefined && (isFile(from) || isFile(to)));
}

export function changesGit(changes: Change[]): boolean {
  return changes.some(({ path }) => gitFolderOf(path) !== undefined && !isGitBookkeeping(path));
}

/** Undefined if nothing changed that a person would notice. */
export async function summarise(contents: Contents, changes: Change[]): Promise<ChangeSummary | undefined> {
  const files = fileChanges(changes);
  const git = changesGit(changes);
  if (files.length === 0 && !git) return undefined;
  if (files.length > COUNTED_FILES) return { files: files.length, git };
  const pace = new Pace();
  const lines = { added: 0, removed: 0 };
  for (const file of files) {
    const { added, removed } = lineDiff(...(textsOf(contents, file) ?? ['', '']));
    lines.added += added;
    lines.removed += removed;
    if (pace.isDue) await pace.rest();
  }
  return { files: files.length, lines, git };
}
