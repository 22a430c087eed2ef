import { Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { runAccountJob } from '../workspace/account-jobs';
import { findProject } from './projects';
import type { RepositoryAccess } from './schemas';

/** Whether the person's own account can read the project now, and which branches it has. */
export async function testProject(context: Context, id: string): Promise<RepositoryAccess> {
  const { source, repository } = await findProject(context.app.db, id);
  return source === 'remote' && repository ? test(context, repository, id) : { branches: [] };
}

export function testRepository(context: Context, repository: string): Promise<RepositoryAccess> {
  authorize(context.actor, 'projects.manage');
  return test(context, repository);
}

async function test({ app, actor }: Context, repository: string, projectId?: string): Promise<RepositoryAccess> {
  try {
    return { branches: await runAccountJob(app, { personId: actor.id, projectId, repository }, 'listBranches', {}) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { branches: [], problem: { message: error.message, needsToken: error.fields.length > 0 } };
  }
}
