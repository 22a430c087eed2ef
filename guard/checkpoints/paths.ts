// A path here is relative to the checkout, and is bytes held as Latin-1 text, because a file's name need not be UTF-8.
import { lstatSync, type Stats } from 'node:fs';

export function fromText(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export function toText(path: string): string {
  return Buffer.from(path, 'latin1').toString();
}

export function onDisk(root: string, path: string): string | Buffer {
  // A plain name needs no bytes of its own, and there are many.
  if (!/[\x80-\xff]/.test(path)) return `${root}/${path}`;
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
}

export function statOf(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(onDisk(root, path), { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** The checkout itself is the empty path. */
export function join(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Innermost first, ending with the checkout itself. */
export function foldersAbove(path: string): string[] {
  return path ? [folderOf(path), ...foldersAbove(folderOf(path))] : [];
}

export function isWithin(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

export function isWithinAny(path: string, folders: ReadonlySet<string>): boolean {
  return folders.has(path) || foldersAbove(path).some((folder) => folders.has(folder));
}

/** The `.git` that a path is, or lies in. */
export function gitFolderOf(path: string): string | undefined {
  return /^(?:.*?\/)??\.git(?=\/|$)/s.exec(path)?.[0];
}

/** The part of a path below its `.git`, and below a submodule's own folder there. */
function inGit(path: string): string {
  const folder = gitFolderOf(path);
  return folder === undefined ? '' : path.slice(folder.length);
}

/** Git never changes one of these, and any number of commits may need it. */
export function isGitObject(path: string): boolean {
  return /^(?:\/modules\/.+?)?(?:\/lfs)?\/objects(?:\/|$)/.test(inGit(path));
}

/** Git rewrites these in passing, as `git status` does the index. */
export function isGitBookkeeping(path: string): boolean {
  return /\/(?:index|ORIG_HEAD|FETCH_HEAD|COMMIT_EDITMSG)$|\/logs(?:\/|$)/.test(inGit(path)) || isGitObject(path);
}

/** A restored lock would stop git from working. */
export function isGitTemporary(path: string): boolean {
  return /\.lock$|\/objects\/(?:\w+\/)?\.?tmp[-_][^/]*$|\/lfs\/tmp$|^\/gc\.pid$/.test(inGit(path));
}
