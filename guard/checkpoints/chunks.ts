// Files are cut where their content says, so that an edit changes only the chunks around it.
import { hash } from 'node:crypto';
import { readSync } from 'node:fs';

const MIN_BYTES = 8 * 1024;
const MAX_BYTES = 64 * 1024;
/** A cut falls where this many of the rolling hash's bits are zero: about every 8 KB. */
const CUT_BITS = 13;
const GEAR = Int32Array.from({ length: 256 }, (_, byte) => hash('sha256', String(byte), 'buffer').readInt32LE());

export const BUFFER_BYTES = 4 * MAX_BYTES;

/** The first `size` bytes of an open file. Each chunk lies in `buffer`, and lasts until the next is asked for. */
export function* chunksOf(descriptor: number, size: number, buffer: Buffer): Generator<Buffer> {
  let [start, end, unread] = [0, 0, size];
  while (unread > 0 || start < end) {
    if (unread > 0 && end - start < MAX_BYTES) {
      buffer.copyWithin(0, start, end);
      [start, end] = [0, end - start];
      const count = readSync(descriptor, buffer, end, Math.min(unread, buffer.length - end), null);
      end += count;
      unread = count === 0 ? 0 : unread - count;
    } else {
      const cut = nextCut(buffer, start, Math.min(end, start + MAX_BYTES));
      yield buffer.subarray(start, cut);
      start = cut;
    }
  }
}

function nextCut(bytes: Buffer, start: number, end: number): number {
  let rolling = 0;
  for (let at = start + MIN_BYTES; at < end; at++) {
    rolling = ((rolling << 1) + (GEAR[bytes[at] as number] as number)) | 0;
    if (rolling >>> (32 - CUT_BITS) === 0) return at + 1;
  }
  return end;
}
