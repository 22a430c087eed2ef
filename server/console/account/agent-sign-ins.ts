import { AGENTS } from '@/guard/agents';
import { installedVersion } from '../../protocol/installed-agents';
import type { Context } from '../app';
import type { Page } from '../http/schemas';
import { loadSessionSecrets } from '../workspace/session-secrets';
import type { AgentSignIn } from './schemas';
import { signedInTo } from './signed-in';

/** With a project, a key among its variables counts too. */
export async function listSignIns({ app, actor }: Context, projectId?: string): Promise<Page<AgentSignIn>> {
  const project = projectId ? await app.db.project.findUnique({ where: { id: projectId } }) : null;
  const work = { personId: actor.id, projectId: project?.id };
  const logins = app.supervisor.abilities ? await signedInTo(app, work) : {};
  const { modelRoutes } = await loadSessionSecrets(app, work);
  const items = Object.values(AGENTS).map(({ id, name, cli }) => {
    const stored = modelRoutes[cli.provider]?.keyOwner ?? null;
    const keyOwner = stored === 'team' && logins[id] ? null : stored;
    const installed = installedVersion(app.layout, id) !== undefined;
    return { id, name, installed, signedIn: Boolean(keyOwner ?? logins[id]), keyOwner, variables: cli.variables };
  });
  return { items, next: null };
}
