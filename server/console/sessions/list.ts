import { can } from '@/common/permissions';
import type { Prisma } from '@/prisma/client/client';
import type { Context } from '../app';
import type { Db } from '../database/client';
import { cursorAt, cursorBefore, olderThan, toPage } from '../database/pages';
import { holdsText } from '../database/search';
import type { Page } from '../http/schemas';
import { currentRevision } from '../policy/revisions';
import { toView, WITH_NAMES } from './read';
import type { SessionQuery, SessionView } from './schemas';

/** Where no index helps, one request looks at this many sessions, and `next` says where to go on. */
const SEARCHED_AT_ONCE = 20_000;
const GROUPS = { running: { endedAt: null }, ended: { endedAt: { not: null } } };

export async function listSessions({ app, actor }: Context, query: SessionQuery): Promise<Page<SessionView>> {
  const { db } = app;
  const { group, state, projectId, agent, search, cursor, limit } = query;
  const personId = can(actor, 'sessions.readAll') ? query.personId : actor.id;
  if (query.personId && query.personId !== personId) return { items: [], next: null };
  const time = group === 'ended' ? 'endedAt' : 'createdAt';
  const remaining = { AND: [group ? GROUPS[group] : {}, olderThan(time, cursor)] };

  // Running sessions are few. The others have an index for each one of person, project and state.
  const isScan = group !== 'running' && (search || agent || [personId, projectId, state].filter(Boolean).length > 1);
  const floor = isScan ? await endOfScanWindow(db, remaining, time) : undefined;
  const rows = await db.session.findMany({
    where: {
      ...{ state, personId, projectId, agent, [time]: floor && { gte: floor } },
      AND: [remaining, search ? await matching(db, search) : {}],
    },
    orderBy: [{ [time]: 'desc' }, { id: 'desc' }],
    take: limit + 1,
    include: WITH_NAMES,
  });
  const revision = await currentRevision(db);
  const { items, next } = toPage(
    rows,
    limit,
    (row) => toView(app, row, revision),
    (row) => cursorAt(row[time], row.id),
  );
  return {
    items: items.filter((item) => holdsText([item.name, item.branch, item.personName, item.projectName ?? ''], search)),
    next: next ?? (floor ? cursorBefore(floor) : null),
  };
}

/** The time of the last session that one request looks at, unless there are fewer. */
async function endOfScanWindow(
  db: Db,
  where: Prisma.SessionWhereInput,
  time: 'endedAt' | 'createdAt',
): Promise<Date | undefined> {
  const select = { createdAt: true, endedAt: time === 'endedAt' };
  const last = await db.session.findFirst({ where, orderBy: { [time]: 'desc' }, skip: SEARCHED_AT_ONCE, select });
  return last?.[time] ?? undefined;
}

/** People and projects are looked up first, which spares two joins for every session. */
async function matching(db: Db, contains: string): Promise<Prisma.SessionWhereInput> {
  const named = { where: { name: { contains } }, select: { id: true } } as const;
  const [people, projects] = [await db.person.findMany(named), await db.project.findMany(named)];
  return {
    OR: [
      { name: { contains } },
      { branch: { contains } },
      { personId: { in: people.map(({ id }) => id) } },
      { projectId: { in: projects.map(({ id }) => id) } },
    ],
  };
}
