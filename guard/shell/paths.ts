import { posix } from 'node:path';
import picomatch from 'picomatch';
import { startsUnknown } from './unknown';

const UNTIDY = /(?:^|\/)\.\.?(?:\/|$)|\/\/|\/$|^$/;
const WILDCARD = /[*?[]|[!@+]\(/;
const LONGEST_PATTERN = 1024;

/** Like `path.resolve`, but never consults this process's folder, and leaves an unknown start in place. */
export function resolvePath(cwd: string, file: string): string {
  // On another machine the home folder is written `~`.
  const absolute = file[0] === '/' || startsUnknown(file) || (cwd[0] !== '/' && file[0] === '~');
  const joined = absolute ? file : `${cwd}/${file}`;
  if (!UNTIDY.test(joined)) return joined;
  const tidy = posix.normalize(joined);
  // `$DIR/..` is no better known than `$DIR`.
  if (startsUnknown(joined) && !startsUnknown(tidy)) return joined;
  return tidy.length > 1 && tidy.endsWith('/') ? tidy.slice(0, -1) : tidy;
}

export function expandHome(file: string, home: string): string {
  return file === '~' || file.startsWith('~/') ? home + file.slice(1) : file;
}

export function baseName(file: string): string {
  return file.endsWith('/') ? posix.basename(file) : file.slice(file.lastIndexOf('/') + 1);
}

/** Whether `file` is `folder` or lies below it. */
export function isWithin(file: string, folder: string): boolean {
  return file.startsWith(folder) && (file.length === folder.length || file[folder.length] === '/' || folder === '/');
}

export function hasWildcard(file: string): boolean {
  return WILDCARD.test(file);
}

/** The folder above a pattern's first wildcard; the whole path if it has none. */
export function fixedPart(pattern: string): string {
  const wildcard = pattern.search(WILDCARD);
  return wildcard < 0 ? pattern : pattern.slice(0, Math.max(pattern.lastIndexOf('/', wildcard), 1));
}

/** Tests paths against a shell pattern. As in the shell, `*` does not match a leading dot. */
export function matcher(pattern: string): (file: string) => boolean {
  if (!hasWildcard(pattern) || pattern.length > LONGEST_PATTERN) return (file) => file === pattern;
  // Many wildcards make a regex backtrack for ever. One in place of the middle ones matches no less.
  const simple = pattern.replace(/\*(?:[^*/]*\*){3,}/g, '*');
  const matches = picomatch(simple, { nobrace: true, nonegate: true, posix: true });
  return (file) => matches(file);
}

/** Whether a pattern could match `file` or a folder above it. */
export function covers(pattern: string, file: string): boolean {
  if (!hasWildcard(pattern)) return isWithin(file, pattern);
  if (!isWithin(file, fixedPart(pattern))) return false;
  const matches = matcher(pattern);
  for (let above = file; above.length > 1; above = posix.dirname(above)) if (matches(above)) return true;
  return false;
}
