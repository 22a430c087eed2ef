import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';

const RETRY_MS = 100;

/** A fork bomb uses up the account's processes until it has been killed, and that must not end the shell. */
export async function spawnWhenPossible<Child extends ChildProcess>(start: () => Child): Promise<Child> {
  for (;;) {
    const child = start();
    try {
      await once(child, 'spawn');
      return child;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      await setTimeout(RETRY_MS);
    }
  }
}
