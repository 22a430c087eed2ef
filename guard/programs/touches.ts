// Shorthands for the effects and the output that programs declare.

import type { Touch } from '../shell/effects';
import { resolvePath } from '../shell/paths';
import { fileKey, type Shell } from '../shell/state';
import { hasUnknown } from '../shell/unknown';

export function each(kind: Touch['kind'], paths: string[], recursive = false): Touch[] {
  return paths.filter((path) => path && path !== '-').map((path) => ({ kind, path, recursive }));
}

export function edits(paths: string[], recursive = false): Touch[] {
  return each('write', paths, recursive).map((touch) => ({ ...touch, keepsContents: true }));
}

export function makeFolders(folders: string[], shell: Shell): Touch[] {
  for (const folder of folders) shell.trace.reading.folders.add(fileKey(resolvePath(shell.cwd, folder), shell.remote));
  return [];
}

export function archive(file: string, members: string[]): Touch[] {
  return file === '-'
    ? each('read', members, true)
    : members.map((counterpart) => ({ kind: 'write', path: file, counterpart }));
}

export function isFolder(file: string, { cwd, remote, trace }: Shell): boolean {
  const path = resolvePath(cwd, file);
  if (/(?:\/|(?:^|\/)\.\.?)$/.test(file) || trace.reading.folders.has(fileKey(path, remote))) return true;
  return !remote && (path === trace.world.home || path === '/tmp' || trace.world.kindOf(path) === 'folder');
}

export function lines(items: string[]): string {
  return items.map((item) => `${item}\n`).join('');
}

export function ifKnown(text: string | undefined, change: (known: string) => string): string | undefined {
  return text === undefined || hasUnknown(text) ? undefined : change(text);
}
