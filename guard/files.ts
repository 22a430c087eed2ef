// Files that other processes use at the same time.
import { closeSync, constants, mkdirSync, openSync, readSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** False if the file is already there. */
export function createOnce(file: string): boolean {
  try {
    closeSync(openSync(file, 'wx', 0o600));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

/** A reader sees the old content or the new, never a part. */
export function replaceFile(file: string, content: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${crypto.randomUUID()}`;
  writeFileSync(draft, content, { mode: 0o600 });
  renameSync(draft, file);
}

/** For a file that an agent can change. Throws if it is larger, or is a pipe or a device, whose read might never end. */
export function readBoundedFile(file: string, maxBytes: number): string {
  const stats = statSync(file);
  if (!stats.isFile()) throw new Error(`${file} is not a file.`);
  if (stats.size > maxBytes) throw new Error(`${file} is over ${maxBytes / 1e6} MB.`);
  return readPart(file, 0, stats.size);
}

/** The end of a log, however long it has grown. A missing one is empty. */
export function readTail(file: string, bytes: number): string {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  return size === 0 ? '' : readPart(file, Math.max(0, size - bytes), size);
}

function readPart(file: string, start: number, end: number): string {
  // Without blocking, in case a pipe has just taken the file's place.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const bytes = Buffer.allocUnsafe(end - start);
    return bytes.toString('utf8', 0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}
