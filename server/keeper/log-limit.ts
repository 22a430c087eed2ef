import { fstatSync, ftruncateSync } from 'node:fs';

const STDERR = 2;
const MAX_LOG_BYTES = 1024 * 1024;
const CHECK_MS = 2000;

/** The keeper's error output is `keeper.log`, to which Node and any library may write. A full one starts afresh. */
export function limitLog(): void {
  setInterval(() => {
    if (fstatSync(STDERR).size > MAX_LOG_BYTES) ftruncateSync(STDERR);
  }, CHECK_MS).unref();
}
