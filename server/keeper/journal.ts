import { ftruncateSync, openSync, readSync, writeSync } from 'node:fs';
import { MAX_MESSAGE_BYTES } from '../protocol/keeper';
import type { JournalEntry, Report } from '../protocol/reports';

const MB = 1024 * 1024;
const BATCH_BYTES = 128 * 1024;
const MINUTE_MS = 60_000;
/** With its quotes escaped once more, a longer line might not fit in a message, and would hold up all after it. */
const MAX_LINE_BYTES = MAX_MESSAGE_BYTES / 2 - BATCH_BYTES;
const NEWLINE = 10;

export interface JournalLimits {
  /** Past this, routine reports are counted and dropped. Others have a quarter more. */
  fileBytes: number;
  /** The same for what waits in memory while the disk is full. */
  memoryBytes: number;
  /** And the same for what a session may store in a burst, so that a flood cannot fill the disk that all share. */
  burstBytes: number;
  bytesPerMinute: number;
}

const LIMITS: JournalLimits = { fileBytes: 48 * MB, memoryBytes: 8 * MB, burstBytes: 16 * MB, bytesPerMinute: MB };

/** Reports that the console has not stored yet. The file outlives the keeper; memory stands in when the disk is full. */
export class Journal {
  readonly #fd: number;
  readonly #limits: JournalLimits;
  #seq = 0;
  #written = 0;
  #stored = 0;
  /** Lines that come after all those in the file. */
  #overflow: Buffer[] = [];
  #overflowBytes = 0;
  #dropped = 0;
  #droppedToldAt = Number.NEGATIVE_INFINITY;
  /** Bytes appended lately. It shrinks by `bytesPerMinute`. */
  #recent = { bytes: 0, at: 0 };

  constructor(file: string, limits: Partial<JournalLimits> = {}) {
    this.#fd = openSync(file, 'w+', 0o600);
    this.#limits = { ...LIMITS, ...limits };
  }

  get isEmpty(): boolean {
    return this.#stored === this.#written && this.#overflow.length === 0;
  }

  get hasFullBatch(): boolean {
    return this.#written - this.#stored >= BATCH_BYTES;
  }

  get hasOverflow(): boolean {
    return this.#overflow.length > 0;
  }

  append(report: Report, { at, routine }: { at: number; routine: boolean }): void {
    const { fileBytes, memoryBytes, burstBytes, bytesPerMinute } = this.#limits;
    const forgotten = (Math.max(0, at - this.#recent.at) / MINUTE_MS) * bytesPerMinute;
    this.#recent = { bytes: Math.max(0, this.#recent.bytes - forgotten), at };
    const fullness = Math.max(
      this.#written / fileBytes,
      this.#overflowBytes / memoryBytes,
      this.#recent.bytes / burstBytes,
    );
    if (report.type === 'ended') this.#tellDropped(at);
    if (fullness <= (routine ? 1 : 1.25) || report.type === 'ended') this.#add(report, at);
    else this.#dropped += 1;
  }

  #add(report: Report, at: number): void {
    const line = Buffer.from(`${JSON.stringify({ seq: ++this.#seq, at, report } satisfies JournalEntry)}\n`);
    if (line.length > MAX_LINE_BYTES) {
      this.#dropped += 1;
      return;
    }
    this.#recent.bytes += line.length;
    if (this.#overflow.length === 0 && this.#write(line)) return;
    this.#overflow.push(line);
    this.#overflowBytes += line.length;
  }

  /** The oldest whole lines, and what to call once the console has them. */
  nextBatch(): { lines: string; stored(): void } {
    if (this.#stored < this.#written) {
      const lines = this.#read(BATCH_BYTES);
      return {
        lines: lines.toString(),
        stored: () => {
          this.#stored += lines.length;
          this.#tidy();
        },
      };
    }
    const lines = this.#overflow.slice(0, 100);
    const joined = Buffer.concat(lines);
    return {
      lines: joined.toString(),
      stored: () => {
        this.#overflow.splice(0, lines.length);
        this.#overflowBytes -= joined.length;
        this.#tidy();
      },
    };
  }

  #write(line: Buffer): boolean {
    try {
      // A part of a line has no newline, so readers skip it and the next write covers it.
      if (writeSync(this.#fd, line, 0, line.length, this.#written) < line.length) return false;
    } catch {
      return false;
    }
    this.#written += line.length;
    return true;
  }

  #read(size: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.min(size, this.#written - this.#stored));
    readSync(this.#fd, bytes, 0, bytes.length, this.#stored);
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    return end > 0 ? bytes.subarray(0, end) : this.#read(size * 4);
  }

  #tidy(): void {
    if (!this.isEmpty) return;
    if (this.#written > 0) ftruncateSync(this.#fd);
    this.#written = 0;
    this.#stored = 0;
    if (Date.now() - this.#droppedToldAt > MINUTE_MS) this.#tellDropped(Date.now());
  }

  #tellDropped(at: number): void {
    if (this.#dropped === 0) return;
    const message = `${this.#dropped} events were not recorded, because the session made more than it may store. Every call was still checked.`;
    this.#dropped = 0;
    this.#droppedToldAt = at;
    this.#add({ type: 'guard_error', message }, at);
  }
}
