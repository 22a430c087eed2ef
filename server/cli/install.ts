import { existsSync } from 'node:fs';
import path from 'node:path';
import { AGENTS, type AgentId } from '@/guard/agents';
import { hookCommand, PERL } from '@/guard/hook/command';
import { residentSocket } from '@/guard/standalone/resident';
import { addDbReader } from './db-reader';
import { print } from './output';
import { AGENT_VARIABLE, projectFolder, setHooks, settingsPath } from './project';
import { callerSettings, reviewRules } from './rules';

export function install(dir: string, options: { agent: AgentId; rules?: string; dbReader?: boolean }): void {
  if (options.dbReader && options.agent !== 'claude')
    throw new Error('The db-reader sub-agent is for Claude Code only.');
  const project = projectFolder(dir);
  const agent = AGENTS[options.agent];
  const { rulesFile, stateFolder, home } = callerSettings(options.rules);
  const { sound, report } = reviewRules(rulesFile);
  if (!sound) throw new Error(`Nothing was installed. ${report}`);
  if (!existsSync(PERL)) throw new Error(`Nothing was installed. The hook needs ${PERL}.`);

  const socket = residentSocket(stateFolder);
  const command = hookCommand({
    shim: path.join(import.meta.dirname, 'shim.pl'),
    socket,
    fallback: [process.execPath, path.join(import.meta.dirname, 'cli.js'), 'hook', '--start', socket],
    env: { [AGENT_VARIABLE]: agent.id, ...(options.rules && { AGENT_GUARD_RULES: path.resolve(options.rules) }) },
  });
  const file = settingsPath(project, agent);
  const changed = setHooks(file, agent.project.hooks(command));

  print(`✓ ${agent.name}: the hook ${changed ? 'is now' : 'was already'} in ${file}`, `✓ ${report}`);
  if (options.dbReader) addDbReader(project);
  const culprit = agent.project.switchedOff(project, home);
  if (culprit) print(`! ${culprit} switches hooks off. The guard does nothing until you change that.`);
  if (rulesFile && !options.rules)
    print('  That file applies only where AGENT_GUARD_RULES is set. To keep it, use --rules.');
  print(
    agent.project.afterInstall ?? `Restart ${agent.name} if it is running.`,
    'To test the hook, run: agent-guard doctor',
  );
}
