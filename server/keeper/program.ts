import path from 'node:path';
import { AGENTS, findAgent } from '@/guard/agents';
import type { AgentAdapter, AgentLaunch, Wiring } from '@/guard/agents/adapter';
import { hookCommand } from '@/guard/hook/command';
import type { KeeperStart } from '../protocol/launch';
import type { SessionPaths } from '../protocol/layout';

/** What runs in a session's terminal. */
export interface Program {
  /** How its hook payloads are read and answered. */
  adapter: AgentAdapter;
  /** Absent for the guarded shell. */
  cli?: AgentAdapter['supervised'];
  launch: AgentLaunch;
  command: string[];
  wiring: Wiring;
}

export function programFor({ launch, account, namespaces, agentPrefix }: KeeperStart, paths: SessionPaths): Program {
  const agentLaunch: AgentLaunch = {
    home: account.home,
    workspace: path.join(account.home, launch.folder),
    hookCommand: hookCommand({ shim: path.join(import.meta.dirname, 'shim.pl'), socket: paths.hookSocket }),
    wiringDir: paths.wiring,
    mounted: namespaces,
    permissionMode: launch.permissionMode,
    model: launch.model,
    resume: launch.resume,
  };
  if (launch.agent === 'shell') {
    const env = { GUARDED_SHELL_HOOK: agentLaunch.hookCommand, GUARDED_SHELL_LINES: launch.prompt ?? '' };
    const command = [process.execPath, '--max-semi-space-size=1', path.join(import.meta.dirname, 'shell.js')];
    return { adapter: AGENTS.claude, launch: agentLaunch, command, wiring: { files: {}, args: [], env } };
  }

  const adapter = findAgent(launch.agent);
  if (!adapter || !agentPrefix) throw new Error(`${launch.agent} is not installed.`);
  const cli = adapter.supervised;
  const wiring = cli.wire(agentLaunch);
  const args = launch.checkout ? wiring.args : cli.signInArgs;
  return { adapter, cli, launch: agentLaunch, command: [...cli.command(agentPrefix), ...args], wiring };
}
