import {
  closeSync,
  createReadStream,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import type { Action } from '@/common/actions';
import { createOnce } from '../files';
import { isRecord, tryJson } from '../json';
import { boundedLines } from '../lines';
import type { Decision } from '../types';
import { CHAIN_START, link } from './chain';

/** One line of the standalone log: a call on which a rule fired, or the guard failed. */
export interface AuditEntry {
  time: string;
  agent: string;
  session?: string;
  tool?: string;
  cwd?: string;
  decision: Decision;
  /** The decision was logged and not enforced. */
  dryRun?: true;
  rules: { id: string; action: Action }[];
  /** SHA-256 of the tool's input. */
  inputHash?: string;
  /** The redacted start of the command, path or input. */
  preview?: string;
  errors?: string[];
}

/** A write takes microseconds, so a claim this old was left by a writer that died. */
const STALE_CLAIM_MS = 1000;
const MAX_WAIT_MS = 1500;
/** Far above any entry. A longer line is not the guard's, so it is not read to its start. */
const MAX_ENTRY_BYTES = 1024 * 1024;
const NEWLINE = 10;

/** Safe beside other processes that append. Throws if the entry was not written. */
export function appendEntry(file: string, entry: AuditEntry): void {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const log = openSync(file, 'a+', 0o600);
  try {
    const append = (size: number): void => {
      const { line, isWhole } = lastLine(log, size);
      const last = tryJson(line);
      const prev = isRecord(last) && typeof last.hash === 'string' ? last.hash : CHAIN_START;
      writeFileSync(log, `${isWhole ? '' : '\n'}${JSON.stringify(link(entry, prev))}\n`);
    };
    if (fstatSync(log).isFile()) withClaim(file, log, append);
    else append(0);
  } finally {
    closeSync(log);
  }
}

/**
 * Node has no file locks, so a writer claims the log's current end by creating a file named after it.
 * A stale claim is passed over and not removed, which would let two writers both take its place.
 */
function withClaim(file: string, log: number, append: (size: number) => void): void {
  const deadline = Date.now() + MAX_WAIT_MS;
  while (Date.now() < deadline) {
    const { size } = fstatSync(log);
    const claims = [`${file}.lock-${size}-0`];
    const ageOf = (claim: string): number =>
      Math.abs(Date.now() - (statSync(claim, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()));
    while (ageOf(claims[0] as string) > STALE_CLAIM_MS) claims.unshift(`${file}.lock-${size}-${claims.length}`);
    if (!createOnce(claims[0] as string)) {
      pause(2);
      continue;
    }
    try {
      if (fstatSync(log).size !== size || isBeingWritten(log, size)) continue;
      append(size);
      return;
    } finally {
      for (const claim of claims) rmSync(claim, { force: true });
    }
  }
  throw new Error('it stayed locked');
}

/** A file's size can be seen halfway through a write, so an unfinished line gets a moment to finish. */
function isBeingWritten(log: number, size: number): boolean {
  if (lastLine(log, size).isWhole) return false;
  pause(200);
  return fstatSync(log).size !== size;
}

function pause(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

function lastLine(log: number, size: number): { line: string; isWhole: boolean } {
  for (let length = 4096; ; length *= 4) {
    const tail = Buffer.alloc(Math.min(size, length));
    if (size > 0) readSync(log, tail, 0, tail.length, size - tail.length);
    const text = tail.toString().trimEnd();
    const start = text.lastIndexOf('\n') + 1;
    if (start > 0 || tail.length === size || length >= MAX_ENTRY_BYTES)
      return { line: text.slice(start), isWhole: size === 0 || tail.at(-1) === NEWLINE };
  }
}

/** Streams the log, oldest first. A line that is not JSON gives `undefined`. */
export async function* readEntries(file: string): AsyncGenerator<unknown> {
  for await (const line of boundedLines(createReadStream(file))) {
    if (line?.trim() !== '') yield tryJson(line?.trim() ?? '');
  }
}

export function isAuditEntry(entry: unknown): entry is AuditEntry {
  return (
    isRecord(entry) &&
    Date.parse(String(entry.time)) > 0 &&
    typeof entry.decision === 'string' &&
    Array.isArray(entry.rules) &&
    entry.rules.every(isRecord) &&
    Array.isArray(entry.errors ?? [])
  );
}
