// A restore runs in an account job, while the keeper may be running. They meet in the store's folder.
import { appendFileSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import path from 'node:path';
import { FileLock } from '@/guard/checkpoints/lock';
import { readBoundedFile } from '@/guard/files';

const MAX_NOTICE_BYTES = 16 * 1024 * 1024;

/** The keeper holds it while a call runs, and a job while it restores. */
export function callsLockOf(store: string): FileLock {
  mkdirSync(store, { recursive: true, mode: 0o700 });
  return new FileLock(path.join(store, 'calls'));
}

/** The agent hears it with its next result or prompt, also after a Resume. */
export function leaveNotice(store: string, text: string): void {
  appendFileSync(path.join(store, 'notices'), `${text.replaceAll('\n', ' ')}\n`);
}

export function takeNotices(store: string): string[] {
  const file = path.join(store, 'notices');
  if (!existsSync(file)) return [];
  renameSync(file, `${file}.taken`);
  return readBoundedFile(`${file}.taken`, MAX_NOTICE_BYTES).split('\n').filter(Boolean);
}
