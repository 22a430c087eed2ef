import type { AgentAdapter } from './adapter';
import { claude } from './claude';
import { codex } from './codex';
import { gemini } from './gemini';

export const AGENTS = { claude, codex, gemini } satisfies Record<string, AgentAdapter>;
export type AgentId = keyof typeof AGENTS;
export const AGENT_IDS = Object.keys(AGENTS) as [AgentId, ...AgentId[]];

export function findAgent(id: string): AgentAdapter | undefined {
  return Object.values(AGENTS).find((agent) => agent.id === id);
}
