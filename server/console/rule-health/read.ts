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
import { rollUp } from './roll-up';
import type { HealthView, RuleHealth } from './schemas';

const SHOWN_REVISIONS = 500;

type Sums = Record<keyof Counts, bigint | number> & { ruleId: string; daily: string };

export async function readHealth({ app: { db }, actor }: Context, days: number): Promise<HealthView> {
  authorize(actor, 'insights.read');
  await rollUp(db);
  const now = Date.now();
  const firstDay = dayOf(now) - days + 1;
  const policy = await currentPolicy(db);
  const scopes = new Map(policy.guardrails.rules.map(({ id, scope }) => [id, scope]));
  const sums = new Map((await sumsSince(db, firstDay)).map((row) => [row.ruleId, row]));
  const records = new Map((await db.ruleRecord.findMany()).map((record) => [record.ruleId, record]));
  const traffic = await db.trafficDay.aggregate({ where: { day: { gte: firstDay } }, _sum: { calls: true } });
  const calls = traffic._sum.calls ?? 0;
  const reports = await openDisputes(db);
  const library = await db.librarySize.findMany({ orderBy: { revision: 'desc' }, take: SHOWN_REVISIONS });

  const rules = effectiveRules(policy).map(({ id, action, pack, meta }): RuleHealth => {
    const [row, record] = [sums.get(id), records.get(id)];
    const counts = noCounts();
    for (const counter of COUNTERS) counts[counter] = Number(row?.[counter] ?? 0);
    const since = record?.inForceSince ?? new Date(now);
    const watchedDays = Math.max(Math.floor((now - since.getTime()) / DAY_MS), 0);
    const disputes = reports.filter(({ ruleId }) => ruleId === id).length;
    const evidence = Object.assign({ days, watchedDays, traffic: { calls }, disputes }, counts);
    // With hundreds of rules, spreading objects here would take a fifth of the request's time.
    return Object.assign(counts, {
      id,
      action,
      pack,
      title: meta?.title,
      why: meta?.why,
      added: new Date((!pack && Date.parse(meta?.added ?? '')) || since).toISOString(),
      lastHitAt: record?.lastHitAt?.toISOString() ?? null,
      dailyHits: spread(row?.daily, firstDay, days),
      advice: advise({ action, pack, scope: scopes.get(id) }, evidence),
    });
  });
  return {
    from: new Date(firstDay * DAY_MS).toISOString(),
    calls,
    rules,
    library: library.reverse().map(({ at, own, builtIn }) => ({ at: at.toISOString(), own, builtIn })),
  };
}

/** One row for each rule, since Prisma is slow to hand over one for each rule and day. */
function sumsSince(db: Db, firstDay: number): Promise<Sums[]> {
  const sums = COUNTERS.map((counter) => `SUM("${counter}") AS "${counter}"`).join(', ');
  return db.$queryRaw`
    SELECT "ruleId", string_agg("day" || ':' || "hits", ' ') AS "daily", ${Prisma.raw(sums)}
    FROM "RuleDay" WHERE "day" >= ${firstDay} GROUP BY "ruleId"`;
}

function spread(daily: string | undefined, firstDay: number, days: number): number[] {
  const hits = new Array<number>(days).fill(0);
  for (const pair of daily?.split(' ') ?? []) {
    const [day = 0, count = 0] = pair.split(':').map(Number);
    if (day - firstDay < days) hits[day - firstDay] = count;
  }
  return hits;
}
