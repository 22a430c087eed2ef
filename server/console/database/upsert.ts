import { Prisma } from '@/prisma/client/client';
import type { Tx } from './client';

const ROWS_AT_ONCE = 500;

/** SQL for a column's new value. */
type Merge = (stored: string, fresh: string) => string;
export const sum: Merge = (stored, fresh) => `${stored} + ${fresh}`;
export const replace: Merge = (_stored, fresh) => fresh;
export const later: Merge = (stored, fresh) => `CASE WHEN ${stored} > ${fresh} THEN ${stored} ELSE ${fresh} END`;

/** Prisma can only upsert one row at a time. This SQL suits both SQLite and PostgreSQL. */
export async function upsert(
  tx: Tx,
  table: Prisma.ModelName,
  keys: string[],
  merges: Record<string, Merge>,
  rows: unknown[][],
): Promise<void> {
  const quoted = (names: string[]): string => names.map((name) => `"${name}"`).join(', ');
  const updates = Object.entries(merges).map(
    ([column, merge]) => `"${column}" = ${merge(`"${table}"."${column}"`, `excluded."${column}"`)}`,
  );
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
    const values = rows.slice(start, start + ROWS_AT_ONCE).map((row) => Prisma.sql`(${Prisma.join(row)})`);
    await tx.$executeRaw`
      INSERT INTO ${Prisma.raw(`"${table}" (${quoted([...keys, ...Object.keys(merges)])})`)}
      VALUES ${Prisma.join(values)}
      ON CONFLICT ${Prisma.raw(`(${quoted(keys)}) DO UPDATE SET ${updates.join(', ')}`)}`;
  }
}
