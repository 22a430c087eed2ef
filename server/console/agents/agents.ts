import { queryKeys } from '@/common/query-keys';
import { AGENTS, findAgent } from '@/guard/agents';
import { messageOf } from '@/guard/errors';
import { Refusal } from '../../errors';
import { installedVersion } from '../../protocol/installed-agents';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import type { Page } from '../http/schemas';
import { NO_ROOT } from '../supervisor';
import type { AgentView } from './schemas';

const installs = new Map<string, NonNullable<AgentView['install']>>();

export function listAgents({ app }: Context): Page<AgentView> {
  const items = Object.values(AGENTS).map(({ id, name, namesSubagents, cli }) => ({
    id,
    name,
    npmPackage: cli.npmPackage,
    installedVersion: installedVersion(app.layout, id) ?? null,
    testedVersion: cli.testedVersion,
    namesSubagents,
    install: installs.get(id) ?? null,
  }));
  return { items, next: null };
}

/** Returns at once. The list shows the progress. */
export function startInstall({ app, actor }: Context, agent: string, version: 'tested' | 'latest'): void {
  authorize(actor, 'agents.install');
  const adapter = findAgent(agent);
  if (!adapter) throw new Refusal('not_found', 'There is no such agent.');
  if (!app.supervisor.abilities) throw new Refusal('unavailable', NO_ROOT);
  if (installs.has(agent) && !installs.get(agent)?.error)
    throw new Refusal('conflict', `${adapter.name} is already being installed.`);

  const startedAt = new Date().toISOString();
  const show = (step: string, error?: string): void => {
    installs.set(agent, { step, startedAt, error });
    app.live.publish([queryKeys.agents]);
  };
  show('Waiting to start');
  app.supervisor
    .run('installAgent', { agent, version }, show)
    .then(async (installed) => {
      const summary = `Installed ${adapter.name} ${installed.version}`;
      await app.db.$transaction((tx) => audit(tx, { actor, action: 'agent.installed', summary }));
      installs.delete(agent);
      app.live.publish([queryKeys.agents]);
    })
    .catch((error: unknown) => show('Failed', messageOf(error)));
}
