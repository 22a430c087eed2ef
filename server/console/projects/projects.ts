import { randomUUID } from 'node:crypto';
import { queryKeys } from '@/common/query-keys';
import type { Project } from '@/prisma/client/client';
import { invalid, Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import type { Tx } from '../database/client';
import type { Page } from '../http/schemas';
import { eraseValues } from '../vault/vault';
import type { NewProject, ProjectSource, ProjectView } from './schemas';

export async function listProjects({ app }: Context): Promise<Page<ProjectView>> {
  const rows = await app.db.project.findMany({
    orderBy: { name: 'asc' },
    include: { _count: { select: { sessions: { where: { deletedAt: null } } } } },
  });
  const items = rows.map(({ id, name, source, repository, createdAt, _count }) => ({
    id,
    name,
    source,
    repository,
    createdAt: createdAt.toISOString(),
    sessionCount: _count.sessions,
  }));
  return { items, next: null };
}

export async function findProject(db: Tx, id: string): Promise<Project> {
  const project = await db.project.findUnique({ where: { id } });
  if (!project) throw new Refusal('not_found', 'There is no such project.');
  return project;
}

export async function addProject({ app, actor }: Context, { name, repository }: NewProject): Promise<{ id: string }> {
  authorize(actor, 'projects.manage');
  const id = randomUUID();
  const source = sourceOf(repository);
  if (source === 'local' && repository) {
    await app.supervisor.run('bundleRepository', { projectId: id, folder: repository }).catch((error: Refusal) => {
      throw error.code === 'unavailable' ? error : invalid({ path: 'repository', message: error.message });
    });
  }
  try {
    await app.db.$transaction(async (tx) => {
      if (await tx.project.findUnique({ where: { name } }))
        throw invalid({ path: 'name', message: 'Another project has this name' });
      await tx.project.create({ data: { id, name, source, repository: repository || null } });
      await audit(tx, {
        actor,
        action: 'project.added',
        summary: `Added the project ${name}`,
        details: { id, repository },
      });
    });
  } catch (error) {
    if (source === 'local') await app.supervisor.run('removeBundle', { projectId: id });
    throw error;
  }
  app.live.publish([queryKeys.projects, queryKeys.status, queryKeys.catalog]);
  return { id };
}

export async function removeProject({ app, actor }: Context, id: string): Promise<void> {
  authorize(actor, 'projects.manage');
  const { source } = await app.db.$transaction(async (tx) => {
    const project = await findProject(tx, id);
    if (await tx.session.findFirst({ where: { projectId: id, deletedAt: null }, select: { id: true } }))
      throw new Refusal('conflict', "Delete this project's sessions first.");
    await tx.session.updateMany({
      where: { projectId: id },
      data: { projectId: null, removedProjectName: project.name },
    });
    await eraseValues(tx, id);
    await audit(tx, {
      actor,
      action: 'project.removed',
      summary: `Removed the project ${project.name}`,
      details: { id },
    });
    return tx.project.delete({ where: { id } });
  });
  app.live.publish([queryKeys.projects, queryKeys.status, queryKeys.catalog]);
  if (source === 'local') await app.supervisor.run('removeBundle', { projectId: id });
}

function sourceOf(repository: NewProject['repository']): ProjectSource {
  if (!repository) return 'empty';
  return repository.startsWith('/') ? 'local' : 'remote';
}
