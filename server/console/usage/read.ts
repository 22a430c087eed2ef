import { stringify } from 'csv-stringify/sync';
import { DAY_MS } from '@/common/analytics';
import { can } from '@/common/permissions';
import { addUsage, dayOf, USAGE_FIELDS, type Usage, type UsageSums, withCost } from '@/common/usage';
import { Refusal } from '../../errors';
import type { Context } from '../app';
import type { Tx } from '../database/client';
import type { ReportQuery, UsageQuery, UsageReport, UsageRow } from './schemas';
import { type Column, DIMENSIONS, readTotal, readTotals } from './totals';

const LAST_DAY = '9999-12-30';

/** A member sees only their own. */
function visiblePart<Query extends ReportQuery>({ actor }: Context, query: Query): Query {
  if (can(actor, 'sessions.readAll')) return query;
  if (query.personId && query.personId !== actor.id) throw new Refusal('forbidden', 'You can see only your own usage.');
  return { ...query, personId: actor.id };
}

export async function readUsage(context: Context, query: UsageQuery): Promise<Usage> {
  const { db } = context.app;
  const { from, to = LAST_DAY, ...filter } = visiblePart(context, query);
  const start = Math.max(0, from ? Date.parse(from) : 0);
  // `to` is included, whether it is a day or a moment.
  const end = Math.min(Date.parse(to) + (to.includes('T') ? 1 : DAY_MS), Date.parse(LAST_DAY));
  const [firstMidnight, lastMidnight] = [Math.ceil(start / DAY_MS) * DAY_MS, Math.floor(end / DAY_MS) * DAY_MS];
  if (filter.sessionId || firstMidnight >= lastMidnight) return withCost(await sumRequests(db, filter, start, end));
  return withCost(
    addUsage(
      await sumRequests(db, filter, start, firstMidnight),
      await readTotal(db, { ...filter, from: dayOf(firstMidnight), to: dayOf(lastMidnight - 1) }),
      await sumRequests(db, filter, lastMidnight, end),
    ),
  );
}

/** For what the totals cannot tell: one session, or part of a day. */
async function sumRequests(
  db: Tx,
  filter: Omit<UsageQuery, 'from' | 'to'>,
  start: number,
  end: number,
): Promise<UsageSums> {
  if (start >= end) return addUsage();
  const where = { ...filter, at: { gte: new Date(start), lt: new Date(end) } };
  const { _sum, _count } = await db.modelRequest.aggregate({
    where,
    _sum: {
      inputTokens: true,
      cacheReadTokens: true,
      cacheWriteTokens: true,
      outputTokens: true,
      costUsd: true,
      incompleteRequests: true,
    },
    _count: { _all: true, costUsd: true },
  });
  return {
    requests: _count._all,
    inputTokens: _sum.inputTokens ?? 0,
    cacheReadTokens: _sum.cacheReadTokens ?? 0,
    cacheWriteTokens: _sum.cacheWriteTokens ?? 0,
    outputTokens: _sum.outputTokens ?? 0,
    pricedUsd: _sum.costUsd ?? 0,
    unpricedRequests: _count._all - _count.costUsd,
    incompleteRequests: _sum.incompleteRequests ?? 0,
  };
}

/** Of people and projects, by id, with those that have been removed. */
async function readNames(db: Tx): Promise<Map<string, string>> {
  const select = { id: true, name: true };
  const named = [
    ...(await db.person.findMany({ select })),
    ...(await db.usageProject.findMany()),
    ...(await db.project.findMany({ select })),
  ];
  return new Map(named.map(({ id, name }) => [id, name]));
}

export async function readReport(context: Context, query: ReportQuery): Promise<UsageReport> {
  const { db } = context.app;
  const filter = visiblePart(context, query);
  const names = await readNames(db);
  const rowsBy = async (column: Column): Promise<UsageRow[]> =>
    (await readTotals(db, filter, [column])).map((row) => ({
      key: row[column],
      name: (column !== 'model' && names.get(row[column])) || row[column],
      ...withCost(addUsage(row)),
    }));
  const costliestFirst = (rows: UsageRow[]): UsageRow[] => rows.sort((a, b) => b.pricedUsd - a.pricedUsd);
  const days = await rowsBy('day');
  return {
    total: withCost(addUsage(...days)),
    days,
    people: costliestFirst(await rowsBy('personId')),
    projects: costliestFirst(await rowsBy('projectId')),
    models: costliestFirst(await rowsBy('model')),
  };
}

/** CSV, with a row for each day, person, project and model. It is read a day at a time, as it is sent. */
export function exportUsage(context: Context, query: ReportQuery): AsyncGenerator<Buffer> {
  return csvByDay(context.app.db, visiblePart(context, query));
}

async function* csvByDay(db: Tx, filter: ReportQuery): AsyncGenerator<Buffer> {
  const names = await readNames(db);
  yield Buffer.from(stringify([['day', 'person', 'project', 'model', 'costUsd', ...USAGE_FIELDS]], { bom: true }));
  for (const { day } of await readTotals(db, filter, ['day'])) {
    const totals = await readTotals(db, { ...filter, from: day, to: day }, [...DIMENSIONS]);
    const rows = totals.map((row) => {
      const usage = withCost(addUsage(row));
      const subject = [day, names.get(row.personId), names.get(row.projectId), row.model];
      return [...subject, usage.costUsd ?? 'unknown', ...USAGE_FIELDS.map((field) => usage[field])];
    });
    yield Buffer.from(stringify(rows, { escape_formulas: true, quoted_string: true }));
    await new Promise(setImmediate);
  }
}
