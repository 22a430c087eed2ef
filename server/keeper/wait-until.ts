import { setTimeout } from 'node:timers/promises';

const POLL_MS = 50;

/** False after `timeoutMs`. It counts polls, so time in which the machine stood still does not count. */
export async function waitUntil(isTrue: () => boolean, timeoutMs: number): Promise<boolean> {
  for (let waited = 0; waited < timeoutMs; waited += POLL_MS) {
    if (isTrue()) return true;
    await setTimeout(POLL_MS);
  }
  return false;
}
