import { COUNTERS, type Counts, DAY_MS } from '@/common/analytics';
import { advise } from '@/guard/analytics/advice';
import { dayOf, noCounts } from '@/guard/analytics/tally';
import { Prisma } from '@/prisma/client/client';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import type { Db } from '../database/client';
import { openDisputes } from '../inbox/disputes';
import { effectiveRules } from '../policy/effective';
import { currentPolicy } from '../policy/revisions';
import { remember } from '../remember';
import { rollUp } from './roll-up';
import type { HealthView, RuleHealth } from './schemas';

const SHOWN_REVISIONS = 500;

type Sums = Record<keyof Counts, bigint | number> & { ruleId: string; daily: string; isCurrent: bigint | number };

export async function readHealth({ app: { db }, actor }: Context, days: number): Promise<HealthView> {
  authorize(actor, 'insights.read');
  await rollUp(db);
  const now = Date.now();
  const firstDay = dayOf(now) - days + 1;
  const policy = await currentPolicy(db);
  const scopes = new Map(policy.guardrails.rules.map(({ id, scope }) => [id, scope]));
  const sums = new Map<string, Sums[]>();
  for (const row of await sumsSince(db, firstDay)) remember(sums, row.ruleId, () => []).push(row);
  const records = new Map((await db.ruleRecord.findMany()).map((record) => [record.ruleId, record]));
  const traffic = await db.trafficDay.groupBy({
    by: ['revision'],
    where: { day: { gte: firstDay } },
    _sum: { calls: true },
  });
  const callsFrom = (first: number): number =>
    traffic.reduce((calls, { revision, _sum }) => calls + (revision >= first ? (_sum.calls ?? 0) : 0), 0);
  const reports = await openDisputes(db);
  const library = await db.librarySize.findMany({ orderBy: { revision: 'desc' }, take: SHOWN_REVISIONS });

  const rules = effectiveRules(policy).map(({ id, action, pack, tool, meta }): RuleHealth => {
    const [rows, record] = [sums.get(id) ?? [], records.get(id)];
    // What the rule did before its last change may be the very reason for that change.
    const current = rows.filter(({ isCurrent }) => isCurrent);
    const calls = callsFrom(record?.changedIn ?? 0);
    const since = record?.inForceSince ?? new Date(now);
    const watchedDays = Math.max(Math.floor((now - since.getTime()) / DAY_MS), 0);
    const disputes = reports.filter(({ ruleId }) => ruleId === id).length;
    const evidence = Object.assign({ days, watchedDays, traffic: { calls }, disputes }, total(current));
    const advice = advise({ action, pack, tool, scope: scopes.get(id) }, evidence);
    if (current.length < rows.length) advice.reason = `Counted since its last change. ${advice.reason}`;
    // With hundreds of rules, spreading objects here would take a fifth of the request's time.
    return Object.assign(total(rows), {
      id,
      action,
      pack,
      title: meta?.title,
      why: meta?.why,
      added: new Date((!pack && Date.parse(meta?.added ?? '')) || (record?.addedAt ?? since)).toISOString(),
      lastHitAt: record?.lastHitAt?.toISOString() ?? null,
      dailyHits: spread(rows, firstDay, days),
      advice,
    });
  });
  return {
    from: new Date(firstDay * DAY_MS).toISOString(),
    calls: callsFrom(0),
    rules,
    library: library.reverse().map(({ at, own, builtIn }) => ({ at: at.toISOString(), own, builtIn })),
  };
}

/** For each rule, one row from before its last change and one from after, since Prisma is slow to hand over one for each rule and day. */
function sumsSince(db: Db, firstDay: number): Promise<Sums[]> {
  const sums = COUNTERS.map((counter) => `SUM("${counter}") AS "${counter}"`).join(', ');
  return db.$queryRaw`
    SELECT "ruleId", string_agg("day" || ':' || "hits", ' ') AS "daily", ${Prisma.raw(sums)},
      "revision" >= COALESCE("changedIn", 0) AS "isCurrent"
    FROM "RuleDay" LEFT JOIN "RuleRecord" USING ("ruleId") WHERE "day" >= ${firstDay} GROUP BY "ruleId", "isCurrent"`;
}

function total(rows: Sums[]): Counts {
  const counts = noCounts();
  for (const row of rows) for (const counter of COUNTERS) counts[counter] += Number(row[counter]);
  return counts;
}

function spread(rows: Sums[], firstDay: number, days: number): number[] {
  const hits = new Array<number>(days).fill(0);
  for (const pair of rows.flatMap(({ daily }) => daily.split(' '))) {
    const [day = 0, count = 0] = pair.split(':').map(Number);
    if (day - firstDay < days) hits[day - firstDay] = (hits[day - firstDay] ?? 0) + count;
  }
  return hits;
}
