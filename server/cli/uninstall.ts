import { AGENTS, type AgentId } from '@/guard/agents';
import { stopResidents } from '@/guard/standalone/resident';
import { readSettings } from '@/guard/standalone/settings';
import { removeDbReader } from './db-reader';
import { print } from './output';
import { projectFolder, setHooks, settingsPath } from './project';

/** Without an agent, it unwires them all. */
export async function uninstall(dir: string, options: { agent?: AgentId }): Promise<void> {
  const project = projectFolder(dir);
  let found = false;
  for (const agent of options.agent ? [AGENTS[options.agent]] : Object.values(AGENTS)) {
    const file = settingsPath(project, agent);
    if (!setHooks(file, {})) continue;
    print(`✓ ${agent.name}: the hook is out of ${file}`);
    if (agent.id === 'claude') removeDbReader(project);
    found = true;
  }
  if (!found) print(`There was no hook in ${project}.`);
  if (await stopResidents(readSettings(process.env, project).stateFolder)) print('✓ The resident has stopped.');
}
