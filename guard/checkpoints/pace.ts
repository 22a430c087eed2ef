import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 1;

/** Lets long work share its process with the hook. Await `rest()` whenever `isDue`. */
export class Pace {
  #restedAt = performance.now();

  get isDue(): boolean {
    return performance.now() - this.#restedAt > SLICE_MS;
  }

  async rest(): Promise<void> {
    await setImmediate();
    this.#restedAt = performance.now();
  }
}
