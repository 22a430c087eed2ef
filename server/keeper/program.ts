import path from 'node:path';
import { findAdapter } from '@/guard/agents';
import type { AgentAdapter, AgentLaunch, Wiring } from '@/guard/agents/adapter';
import { hookCommand } from '@/guard/hook/command';
import type { KeeperStart } from '../protocol/launch';
import type { SessionPaths } from '../protocol/layout';
import { homeOf } from '../sandbox/home';

/** What runs in a session's terminal. */
export interface Program {
  adapter: AgentAdapter;
  launch: AgentLaunch;
  command: string[];
  wiring: Wiring;
}

export function programFor(
  { launch, account, namespaces, sandbox, agentPrefix }: KeeperStart,
  paths: SessionPaths,
): Program {
  const adapter = findAdapter(launch.agent);
  // A session with no checkout is a terminal in the person's home: a CLI's login, or else their own shell.
  const isHomeShell = !launch.checkout && !adapter?.cli;
  const agentLaunch: AgentLaunch = {
    home: homeOf(sandbox),
    workspace: isHomeShell ? account.home : path.join(account.home, launch.folder),
    hookCommand: hookCommand({ shim: path.join(import.meta.dirname, 'shim.pl'), socket: paths.hookSocket }),
    wiringDir: paths.wiring,
    mounted: namespaces,
    permissionMode: launch.permissionMode,
    model: launch.model,
    prompt: launch.prompt,
    resume: launch.resume,
  };
  const prefix = adapter?.cli ? agentPrefix : import.meta.dirname;
  if (!adapter || !prefix) throw new Error(`${launch.agent} is not installed.`);
  const { command, wire, signIn } = adapter.supervised;
  const wiring = wire(agentLaunch, launch.variables);
  const args = signIn && !launch.checkout ? signIn.args : wiring.args;
  return { adapter, launch: agentLaunch, command: isHomeShell ? ['bash'] : [...command(prefix), ...args], wiring };
}
