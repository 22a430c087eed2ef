import { MB } from './defaults';

/** No session may take the last of the machine's disk: the console, the journals and the system need it. */
const KEPT_FREE = { bytes: 2048 * MB, share: 0.05 };
/** What a session with no room may still write, so that its agent can talk, commit and clean up. */
const SLACK = 16 * MB;
/** An agent that has been told twice, and still writes, is paused. */
const OVERRUNS_BEFORE_PAUSE = 3;
/** The estimate can miss, as when another session frees as much as this one reserves. */
const MEASURE_EVERY_MS = 60_000;

export interface DiskSpace {
  size: number;
  free: number;
}

export interface DiskOverrun {
  resource: 'disk' | 'free_disk';
  /** In MB. */
  limit: number;
  growth: number;
  shouldPause: boolean;
}

/**
 * Keeps account of a session's files. Measuring them means walking them, so it is done only when the session could
 * have used half of the room that it had: by what its processes have written, or by what the disk has lost meanwhile.
 */
export class DiskBudget {
  /** Growth is counted from here. It follows the files down, and up only while there is room. */
  #accepted?: number;
  #used = 0;
  #room = 0;
  /** Since the last measurement: what its processes wrote, and what the disk lost while they were busy. */
  #since = { written: 0, lost: 0 };
  #measuredAt = 0;
  #overruns = 0;

  constructor(
    private readonly limitMb: number,
    private space: DiskSpace,
  ) {}

  get hasRoom(): boolean {
    return this.#room > 0;
  }

  get isOverLimit(): boolean {
    return this.#used > this.limitMb * MB;
  }

  /** Takes note of one look at the session. */
  note(space: DiskSpace, written: number, isBusy: boolean): void {
    this.#since.written += Math.max(0, written);
    if (isBusy) this.#since.lost += Math.max(0, this.space.free - space.free);
    this.space = space;
  }

  isMeasureDue(now: number): boolean {
    const atMost = Math.max(this.#since.written, this.#since.lost);
    if (atMost === 0) return false;
    return atMost > Math.max(this.#room, this.#slack) / 2 || now - this.#measuredAt > MEASURE_EVERY_MS;
  }

  /** The likely size of its files, if they are eating the last of the disk: there is then no time for a walk. */
  urgentEstimate(): number | undefined {
    const growth = Math.min(this.#since.written, this.#since.lost);
    return this.space.free < this.#keptFree && growth > this.#slack ? this.#used + growth : undefined;
  }

  /** What is written while the files are walked may be missed, so it counts towards the next measurement. */
  beginMeasuring(): void {
    this.#since = { written: 0, lost: 0 };
  }

  /** A session that starts with no room is not at fault until it writes more. */
  measured(used: number, space: DiskSpace, now: number): DiskOverrun | undefined {
    const wasOverLimit = this.isOverLimit;
    this.space = space;
    this.#used = used;
    this.#room = Math.min(this.limitMb * MB - used, space.free - this.#keptFree);
    this.#measuredAt = now;

    const growth = used - (this.#accepted ?? used);
    if (this.hasRoom) this.#overruns = 0;
    if (this.hasRoom || growth <= 0) {
      this.#accepted = used;
      return undefined;
    }
    if (growth <= this.#slack && this.isOverLimit === wasOverLimit) return undefined;
    this.#accepted = used;
    return {
      resource: this.isOverLimit ? 'disk' : 'free_disk',
      limit: this.isOverLimit ? this.limitMb : Math.round(this.#keptFree / MB),
      growth,
      shouldPause: ++this.#overruns >= OVERRUNS_BEFORE_PAUSE,
    };
  }

  get #keptFree(): number {
    return Math.min(KEPT_FREE.bytes, this.space.size * KEPT_FREE.share);
  }

  get #slack(): number {
    return Math.min(SLACK, this.#keptFree / (OVERRUNS_BEFORE_PAUSE + 1));
  }
}
