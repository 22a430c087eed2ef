import { AGENTS } from '@/guard/agents';
import { installedVersion } from '../../protocol/installed-agents';
import type { Context } from '../app';
import type { Page } from '../http/schemas';
import type { AgentSignIn } from './schemas';
import { signedInTo } from './signed-in';

/** With a project, a key among its variables counts too. */
export async function listSignIns({ app, actor }: Context, projectId?: string): Promise<Page<AgentSignIn>> {
  const project = projectId ? await app.db.project.findUnique({ where: { id: projectId } }) : null;
  const work = { personId: actor.id, projectId: project?.id };
  const signedIn = app.supervisor.abilities ? await signedInTo(app, work) : {};
  const items = Object.values(AGENTS).map(({ id, name, cli }) => ({
    id,
    name,
    installed: installedVersion(app.layout, id) !== undefined,
    signedIn: signedIn[id] ?? false,
    variables: cli.variables,
  }));
  return { items, next: null };
}
