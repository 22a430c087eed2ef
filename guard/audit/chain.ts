import { createHash } from 'node:crypto';
import { isRecord, sortedJson } from '../json';

/** The `prev` of a chain's first entry. */
export const CHAIN_START = '0'.repeat(64);

export type Linked<Entry> = Entry & { prev: string; hash: string };

export type ChainReport =
  | { intact: true; entries: number; head: string }
  /** `position` counts from 1. */
  | { intact: false; position: number; reason: string };

/** SHA-256 of a JSON value, whatever the order of its keys. */
export function hashOf(value: unknown): string {
  return createHash('sha256').update(sortedJson(value)).digest('hex');
}

export function link<Entry extends object>(entry: Entry, prev: string): Linked<Entry> {
  return { ...entry, prev, hash: hashOf({ ...entry, prev }) };
}

/** Takes entries as `link` returned them, oldest first, and stops at the first that does not fit. */
export async function verifyChain(entries: AsyncIterable<unknown> | Iterable<unknown>): Promise<ChainReport> {
  let head = CHAIN_START;
  let position = 0;
  for await (const entry of entries) {
    position += 1;
    if (!isRecord(entry)) return { intact: false, position, reason: 'it cannot be read' };
    const { hash, ...content } = entry;
    if (hash !== hashOf(content)) return { intact: false, position, reason: 'it was changed after it was written' };
    if (content.prev !== head)
      return { intact: false, position, reason: 'the entry before it is missing or was replaced' };
    head = hash;
  }
  return { intact: true, entries: position, head };
}
