// Each request is added to its day's totals in every split, so that no question reads more rows than its answer has days.
import { addUsage, dayOf, USAGE_FIELDS, type UsageSums } from '@/common/usage';
import { type ModelRequest, Prisma } from '@/prisma/client/client';
import type { Tx } from '../database/client';
import { sum, upsert } from '../database/upsert';
import type { ReportQuery } from './schemas';

export const DIMENSIONS = ['personId', 'projectId', 'model'] as const;
type Dimension = (typeof DIMENSIONS)[number];
export type Column = Dimension | 'day';

/** Every subset of the dimensions. */
export const SPLITS = DIMENSIONS.reduce<Dimension[][]>(
  (splits, dimension) => splits.flatMap((split) => [split, [...split, dimension]]),
  [[]],
);

export interface Addition extends Pick<ModelRequest, 'at' | Dimension> {
  sums: UsageSums;
}

export function addToTotals(tx: Tx, additions: Addition[]): Promise<void> {
  const totals = new Map<string, { key: string[]; sums: UsageSums }>();
  for (const addition of additions) {
    for (const split of SPLITS) {
      const names = DIMENSIONS.map((dimension) => (split.includes(dimension) ? addition[dimension] : ''));
      const key = [split.join(), dayOf(addition.at), ...names];
      totals.set(key.join('\n'), { key, sums: addUsage(totals.get(key.join('\n'))?.sums ?? {}, addition.sums) });
    }
  }
  return upsert(
    tx,
    'UsageTotal',
    ['splitBy', 'day', ...DIMENSIONS],
    Object.fromEntries(USAGE_FIELDS.map((field) => [field, sum])),
    [...totals.values()].map(({ key, sums }) => [...key, ...USAGE_FIELDS.map((field) => sums[field])]),
  );
}

/** The sums over whole days, in one row for each value of `columns`. */
export function readTotals<Name extends Column>(
  db: Tx,
  filter: ReportQuery,
  columns: Name[],
): Promise<(UsageSums & Record<Name, string>)[]> {
  const { personId, projectId, from, to } = filter;
  const named: Partial<Record<Dimension, string>> = { personId, projectId };
  const split = DIMENSIONS.filter((dimension) => named[dimension] || columns.includes(dimension as Name));
  const conditions = [
    Prisma.sql`"splitBy" = ${split.join()}`,
    personId && Prisma.sql`"personId" = ${personId}`,
    projectId && Prisma.sql`"projectId" = ${projectId}`,
    from && Prisma.sql`"day" >= ${from}`,
    to && Prisma.sql`"day" <= ${to}`,
  ].filter(Boolean);
  const groups = columns.map((column) => `"${column}"`);
  const sums = USAGE_FIELDS.map((field) => `SUM("${field}") AS "${field}"`);
  return db.$queryRaw`
    SELECT ${Prisma.raw([...groups, ...sums].join())} FROM "UsageTotal"
    WHERE ${Prisma.join(conditions, ' AND ')}
    ${Prisma.raw(groups.length > 0 ? `GROUP BY ${groups.join()} ORDER BY ${groups.join()}` : '')}`;
}

export async function readTotal(db: Tx, filter: ReportQuery): Promise<UsageSums> {
  return addUsage(...(await readTotals(db, filter, [])));
}
