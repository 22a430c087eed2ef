// Every write goes to SQLite's write-ahead log first, and stays there while the database itself cannot grow.
// Disk blocks allocated past the end of that log are therefore room that only the console can use:
// an agent that is still filling the disk cannot take them, as it would take the room of a deleted ballast file.
import { statfsSync, statSync } from 'node:fs';
import { ROOT_ENVIRONMENT } from '../../protocol/drop';
import { run } from '../../run';

const MB = 1024 * 1024;
const RESERVE_BYTES = 32 * MB;
/** The log's index grows with it. */
const INDEX_RESERVE_BYTES = MB / 4;

export function isDiskFull(database: string): boolean {
  const { bavail, blocks, bsize } = statfsSync(database);
  // A file system with no fixed size reports no blocks at all.
  return blocks > 0 && bavail * bsize < MB;
}

/** The last half is kept for signing in and deleting. */
export function hasReserveToSpare(database: string): boolean {
  return reservedBytes(`${database}-wal`) > RESERVE_BYTES / 2;
}

export async function topUpReserve(database: string): Promise<void> {
  if (reservedBytes(`${database}-wal`) >= RESERVE_BYTES - MB) return;
  await reserve(`${database}-shm`, INDEX_RESERVE_BYTES);
  await reserve(`${database}-wal`, RESERVE_BYTES);
}

function reservedBytes(file: string): number {
  const { blocks, size } = statSync(file);
  return blocks * 512 - size;
}

async function reserve(file: string, bytes: number): Promise<void> {
  await run(['fallocate', '--keep-size', `--length=${statSync(file).size + bytes}`, file], { env: ROOT_ENVIRONMENT });
}
