import path from 'node:path';
import type { PermissionMode } from '@/guard/agents/adapter';
import type { Event, Prisma } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { can } from '../access/permissions';
import type { App, Context } from '../app';
import { cursorAt, olderThan, toPage } from '../database/pages';
import type { Page } from '../http/schemas';
import { currentRevision } from '../policy/freeze';
import { doingNow } from './doing-now';
import { findSession } from './find';
import type { EventQuery, SessionEvent, SessionQuery, SessionView } from './schemas';

const WITH_NAMES = {
  person: { select: { name: true } },
  project: { select: { name: true } },
} satisfies Prisma.SessionInclude;
const SCREEN_PATIENCE_MS = 5000;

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

export async function readSession(context: Context, id: string): Promise<SessionView> {
  const { db } = context.app;
  await findSession(context, id);
  return toView(
    context.app,
    await db.session.findUniqueOrThrow({ where: { id }, include: WITH_NAMES }),
    await currentRevision(db),
  );
}

export async function listEvents(
  context: Context,
  id: string,
  { types, ids, cursor, limit }: EventQuery,
): Promise<Page<SessionEvent>> {
  await findSession(context, id);
  // One query for each type, since each can then stop early in the index, however rare its events are.
  const rows: Event[] = [];
  for (const type of types ? new Set(types.split(',')) : [undefined]) {
    const where = { sessionId: id, type, id: { lt: cursor, in: ids?.split(',').map(Number) } };
    rows.push(...(await context.app.db.event.findMany({ where, orderBy: { id: 'desc' }, take: limit + 1 })));
  }
  return toPage(
    rows.sort((a, b) => b.id - a.id),
    limit,
    toEvent,
    (row) => row.id,
  );
}

export function toEvent({ id, type, at, callId, data }: Event): SessionEvent {
  return { ...(data as object), id, type, at: at.toISOString(), callId } as SessionEvent;
}

/** The very text that the session has, so that its hash can be checked. */
export async function readSnapshot(context: Context, id: string): Promise<string> {
  const { snapshotHash } = await findSession(context, id);
  return (await context.app.db.snapshot.findUniqueOrThrow({ where: { hash: snapshotHash } })).content;
}

export async function readScreen(context: Context, id: string): Promise<{ text: string }> {
  const { db, keepers } = context.app;
  await findSession(context, id);
  const keeper = keepers.get(id);
  const live =
    keeper &&
    (await new Promise<string | undefined>((resolve, reject) => {
      const settle = (text?: string): void => {
        clearTimeout(timer);
        keeper.off('closed', settle);
        resolve(text);
      };
      const timer = setTimeout(
        () => reject(new Refusal('unavailable', 'The session is not answering.')),
        SCREEN_PATIENCE_MS,
      );
      keeper.once('closed', settle).show('text', ({ content }) => settle(content));
    }));
  return { text: live ?? (await db.lastScreen.findUnique({ where: { sessionId: id } }))?.text ?? '' };
}

function toView(
  { layout }: App,
  row: Prisma.SessionGetPayload<{ include: typeof WITH_NAMES }>,
  current: number,
): SessionView {
  const { id, name, state, agent, model, readOnlyDb, dryRun, personId, projectId, account, namespaces } = row;
  const { branch, baseBranch, revision, snapshotHash, guardSilent, blockCount } = row;
  return {
    ...{ id, name, state, agent, model, readOnlyDb, dryRun, personId, projectId, account, namespaces },
    ...{ branch, baseBranch, revision, snapshotHash, guardSilent, blockCount },
    doingNow: doingNow(row),
    baseCommit: row.baseCommit,
    permissionMode: row.permissionMode as PermissionMode,
    personName: row.person.name,
    projectName: row.project?.name ?? null,
    workspace: account && path.join(layout.homes, account, row.folder),
    currentRevision: current,
    createdAt: row.createdAt.toISOString(),
    startedAt: row.startedAt.toISOString(),
    endedAt: row.endedAt?.toISOString() ?? null,
  };
}
