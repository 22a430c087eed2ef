import path from 'node:path';
import { withCost } from '@/common/usage';
import type { PermissionMode } from '@/guard/agents/adapter';
import type { Prisma } from '@/prisma/client/client';
import { checkpointStateSchema } from '../../protocol/checkpoints';
import { limitReachedSchema, limitsSchema } from '../../protocol/limits';
import { keyOwnerSchema } from '../../protocol/models';
import type { App, Context } from '../app';
import { jsonText } from '../database/json';
import { currentRevision } from '../policy/revisions';
import { storedUsageSchema } from '../usage/schemas';
import { doingNow } from './doing-now';
import { findSession } from './find';
import type { SessionView } from './schemas';

const pauseSchema = jsonText(limitReachedSchema);

export const WITH_NAMES = {
  person: { select: { name: true } },
  project: { select: { name: true } },
} satisfies Prisma.SessionInclude;

export async function readSession(context: Context, id: string): Promise<SessionView> {
  const { db } = context.app;
  await findSession(context, id);
  return toView(
    context.app,
    await db.session.findUniqueOrThrow({ where: { id }, include: WITH_NAMES }),
    await currentRevision(db),
  );
}

/** The very text that the session has, so that its hash can be checked. */
export async function readSnapshot(context: Context, id: string): Promise<string> {
  const { snapshotHash } = await findSession(context, id);
  return (await context.app.db.snapshot.findUniqueOrThrow({ where: { hash: snapshotHash } })).content;
}

export function toView(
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
    keyOwner: keyOwnerSchema.safeParse(row.keyOwner).data ?? null,
    usage: withCost(storedUsageSchema.parse(row.usage)),
    limits: limitsSchema.safeParse(row.limits).data ?? null,
    pausedAtLimit: pauseSchema.safeParse(row.pausedAtLimit).data ?? null,
    checkpoints: checkpointStateSchema.safeParse(row.checkpointState).data ?? null,
    permissionMode: row.permissionMode as PermissionMode,
    personName: row.person.name,
    projectName: row.project?.name ?? row.removedProjectName,
    workspace: account && !row.deletedAt ? path.join(layout.homes, account, row.folder) : null,
    currentRevision: current,
    createdAt: row.createdAt.toISOString(),
    startedAt: row.startedAt.toISOString(),
    endedAt: row.endedAt?.toISOString() ?? null,
    deletedAt: row.deletedAt?.toISOString() ?? null,
  };
}
