import type { AgentAdapter, CliAdapter } from './adapter';
import { claude } from './claude';
import { codex } from './codex';
import { gemini } from './gemini';
import { shell } from './shell';

/** The agent CLIs. */
export const AGENTS = { claude, codex, gemini } satisfies Record<string, CliAdapter>;
export type AgentId = keyof typeof AGENTS;
export const AGENT_IDS = Object.keys(AGENTS) as [AgentId, ...AgentId[]];

export function findAgent(id: string): CliAdapter | undefined {
  return Object.values(AGENTS).find((agent) => agent.id === id);
}

/** Among everything that a session can run. */
export function findAdapter(id: string): AgentAdapter | undefined {
  return [...Object.values(AGENTS), shell].find((adapter) => adapter.id === id);
}
