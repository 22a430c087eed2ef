import { setTimeout } from 'node:timers/promises';

export const ROWS_AT_ONCE = 500;
/** Leaves the database to requests and keepers most of the time. */
const PAUSE_MS = 10;

/** For a write to any number of rows, which in one statement would hold up the console. */
export async function inBatches(writeSome: () => Promise<{ count: number }>): Promise<void> {
  while ((await writeSome()).count > 0) await setTimeout(PAUSE_MS);
}
