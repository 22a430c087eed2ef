// Statistics follow the events from a cursor, in batches, so that storing a call pays nothing for them.
import { setImmediate } from 'node:timers/promises';
import * as z from 'zod';
import { COUNTERS } from '@/common/analytics';
import { dayOf, Tally } from '@/guard/analytics/tally';
import type { Event, Prisma } from '@/prisma/client/client';
import type { Db, Tx } from '../database/client';
import { later, replace, sum, upsert } from '../database/upsert';
import { type EventContent, parseEvent } from '../sessions/event-types';
import { recordNextRevision } from './library';

const EVENTS_AT_ONCE = 500;
/** A call with no result by now will have none. */
const AWAIT_RESULT_MS = 3600_000;
const MAX_AWAITED = 200;

const awaitedSchema = z.array(z.number());

type TypedEvent = EventContent & Pick<Event, 'id' | 'sessionId' | 'at'>;

/** Counts all that has happened so far. Call it before deleting events. */
export async function rollUp(db: Db): Promise<void> {
  while ((await db.$transaction(rollUpBatch)) === 'more') await setImmediate();
}

/** Differs after each roll-up that counted anything, whoever ran it. */
export async function rollUpMark(db: Db): Promise<string> {
  return JSON.stringify(await db.rollUp.findFirst());
}

async function rollUpBatch(tx: Tx): Promise<'all' | 'more'> {
  const cursor =
    (await tx.rollUp.findFirst()) ??
    (await tx.rollUp.create({ data: { id: 1, eventId: 0, revision: -1, awaited: [] } }));
  const revision = await recordNextRevision(tx, cursor.revision);
  if (revision !== undefined) {
    await tx.rollUp.updateMany({ data: { revision } });
    return 'more';
  }

  const read = async (where: Prisma.EventWhereInput): Promise<TypedEvent[]> =>
    (await tx.event.findMany({ where, orderBy: { id: 'asc' }, take: EVENTS_AT_ONCE })).map((row) => ({
      ...parseEvent(row),
      id: row.id,
      sessionId: row.sessionId,
      at: row.at,
    }));
  const wasAwaited = awaitedSchema.parse(cursor.awaited);
  const earlier = wasAwaited.length > 0 ? await read({ id: { in: wasAwaited } }) : [];
  const fresh = await read({ id: { gt: cursor.eventId } });
  const revisions = await revisionsOf(tx, [...earlier, ...fresh]);
  const awaited: number[] = [];
  for (const revision of new Set(revisions.values())) {
    const ranUnder = ({ sessionId }: TypedEvent): boolean => revisions.get(sessionId) === revision;
    awaited.push(...(await countEvents(tx, revision, earlier.filter(ranUnder), fresh.filter(ranUnder))));
  }
  if (fresh.length === 0 && awaited.length === wasAwaited.length) return 'all';

  awaited.sort((a, b) => a - b);
  await tx.rollUp.updateMany({ data: { eventId: fresh.at(-1)?.id, awaited: awaited.slice(-MAX_AWAITED) } });
  return fresh.length === EVENTS_AT_ONCE ? 'more' : 'all';
}

/** By session. One that is still running keeps an old revision's rules, which say nothing of the new one's. */
async function revisionsOf(tx: Tx, events: TypedEvent[]): Promise<Map<string, number>> {
  if (events.length === 0) return new Map();
  const ids = [...new Set(events.map(({ sessionId }) => sessionId))];
  const sessions = await tx.session.findMany({ where: { id: { in: ids } }, select: { id: true, revision: true } });
  const known = new Map(sessions.map(({ id, revision }) => [id, revision]));
  return new Map(ids.map((id) => [id, known.get(id) ?? 0]));
}

/** Returns the ids of the calls whose outcome is still to come. */
async function countEvents(tx: Tx, revision: number, earlier: TypedEvent[], fresh: TypedEvent[]): Promise<number[]> {
  const tally = new Tally(await nudgesGiven(tx, fresh));
  for (const event of fresh) count(tally, event);
  const awaited = [...earlier, ...fresh].filter((event) => !countOutcome(tally, event));
  await store(tx, revision, tally, fresh);
  return awaited.map(({ id }) => id);
}

async function nudgesGiven(tx: Tx, events: TypedEvent[]): Promise<Tally['given']> {
  const nudges = events.filter((event) => event.type === 'guardrail_nudged');
  if (nudges.length === 0) return [];
  const rows = await tx.nudgeGiven.findMany({ where: { sessionId: { in: nudges.map(({ sessionId }) => sessionId) } } });
  return rows
    .filter((row) => nudges.some(({ sessionId, ruleId }) => sessionId === row.sessionId && ruleId === row.ruleId))
    .map(({ sessionId, ...nudge }) => ({ session: sessionId, ...nudge }));
}

function count(tally: Tally, event: TypedEvent): void {
  const { type, sessionId } = event;
  const at = event.at.getTime();
  if (type === 'tool_call') for (const ruleId of event.ruleIds) tally.hit(ruleId, at);
  if (type === 'guardrail_nudged')
    tally.nudge(event.ruleId, sessionId, at, event.delivered ? event.message : undefined);
  if (type === 'deny_allowed') tally.count(event.ruleId, at, 'overruled');
  if (type === 'guard_error' && event.ruleId) tally.count(event.ruleId, at, 'errors');
  if (type === 'approval_closed' && (event.outcome === 'approved' || event.outcome === 'rejected')) {
    for (const ruleId of event.ruleIds) tally.count(ruleId, at, event.outcome);
  }
}

/** False while the outcome is still to come. */
function countOutcome(tally: Tally, event: TypedEvent): boolean {
  const { type, at } = event;
  if (type !== 'tool_call' || event.ruleIds.length === 0) return true;
  // A call whose CLI does not say how it went would pass for a success.
  if (event.outcome === 'stopped' || event.outcome === 'unknown') return true;
  if (event.outcome === 'running') return Date.now() - at.getTime() > AWAIT_RESULT_MS;
  for (const ruleId of event.ruleIds) {
    tally.count(ruleId, at.getTime(), 'ran');
    if (event.outcome === 'failed') tally.count(ruleId, at.getTime(), 'failed');
  }
  return true;
}

async function store(tx: Tx, revision: number, tally: Tally, events: TypedEvent[]): Promise<void> {
  const traffic = new Map<number, number>();
  for (const { type, at } of events) {
    const day = dayOf(at.getTime());
    if (type === 'tool_call') traffic.set(day, (traffic.get(day) ?? 0) + 1);
  }
  const days = [...traffic].map(([day, calls]) => [day, revision, calls]);
  await upsert(tx, 'TrafficDay', ['day', 'revision'], { calls: sum }, days);
  await upsert(
    tx,
    'RuleDay',
    ['day', 'ruleId', 'revision'],
    Object.fromEntries(COUNTERS.map((counter) => [counter, sum])),
    tally.days.map((row) => [row.day, row.ruleId, revision, ...COUNTERS.map((counter) => row[counter])]),
  );
  const lastHits = [...tally.lastHits].map(([ruleId, at]) => [ruleId, new Date(at)]);
  await upsert(tx, 'RuleRecord', ['ruleId'], { lastHitAt: later }, lastHits);
  const given = tally.given.map(({ session, ruleId, repeated }) => [session, ruleId, repeated]);
  await upsert(tx, 'NudgeGiven', ['sessionId', 'ruleId'], { repeated: replace }, given);
}
