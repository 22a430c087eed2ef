import { Semaphore } from 'async-mutex';
import { Refusal } from '../errors';

const MAX_LENGTH = 30;

/** Work that runs a few at a time. A flood of it is refused, since each waiting request holds its input in memory. */
export class Queue {
  readonly #slots: Semaphore;
  #length = 0;

  /** `what` is busy when it is full. */
  constructor(
    private readonly what: string,
    atOnce: number,
  ) {
    this.#slots = new Semaphore(atOnce);
  }

  async run<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#length >= MAX_LENGTH) throw new Refusal('rate_limited', `${this.what} is busy. Try again in a moment.`);
    this.#length += 1;
    try {
      return await this.#slots.runExclusive(work);
    } finally {
      this.#length -= 1;
    }
  }
}
