import type { Prisma } from '@/prisma/client/client';
import { can } from '../access/permissions';
import type { App, Context } from '../app';
import { cursorAt, olderThan, toPage } from '../database/pages';
import type { Page } from '../http/schemas';
import { currentRevision } from '../policy/revisions';
import { toView, WITH_NAMES } from './read';
import type { SessionQuery, SessionView } from './schemas';

export async function listSessions({ app, actor }: Context, query: SessionQuery): Promise<Page<SessionView>> {
  const { group, state, personId, projectId, agent, search, cursor, limit } = query;
  const time = group === 'ended' ? 'endedAt' : 'createdAt';
  const rows = await app.db.session.findMany({
    where: {
      ...{ state, personId, projectId, agent },
      ...(group && { endedAt: group === 'running' ? null : { not: null } }),
      AND: [
        can(actor, 'sessions.readAll') ? {} : { personId: actor.id },
        search ? await matching(app, search) : {},
        olderThan(time, cursor),
      ],
    },
    orderBy: [{ [time]: 'desc' }, { id: 'desc' }],
    take: limit + 1,
    include: WITH_NAMES,
  });
  const revision = await currentRevision(app.db);
  return toPage(
    rows,
    limit,
    (row) => toView(app, row, revision),
    (row) => cursorAt(row[time], row.id),
  );
}

/** People and projects are looked up first, which spares two joins for every session. */
async function matching({ db }: App, contains: string): Promise<Prisma.SessionWhereInput> {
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
