import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import type { AgentAdapter } from '../agents/adapter';
import { hashOf } from '../audit/chain';
import { readBoundedFile, replaceFile } from '../files';
import { Conversation, type Delivery, type NudgeMemory } from '../hook/answers';
import type { Settings } from './settings';

const MAX_BYTES = 4e6;
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

/**
 * Runs one step of a conversation whose memory is a file, which the resident and the one-shot hook share.
 * The file exists only while there is something to remember. Losing it costs a repeated nudge, never a verdict.
 */
export function converse(
  settings: Settings,
  agent: AgentAdapter,
  conversationId: string | undefined,
  step: (conversation: Conversation) => Delivery,
): Delivery {
  const name = hashOf([agent.id, conversationId, settings.rulesFile, settings.auditLog]).slice(0, 32);
  const file = `${settings.stateFolder}/nudges/${name}.json`;
  const before = recall(file);
  const conversation = new Conversation(agent.nudgesOn, before);
  const delivery = step(conversation);
  try {
    const { quiet, carried } = conversation.memory;
    if (quiet.length + carried.length > 0) save(file, conversation.memory, before === undefined);
    else if (before) rmSync(file, { force: true });
  } catch {
    // The nudge may come again.
  }
  return delivery;
}

function recall(file: string): NudgeMemory | undefined {
  if (!existsSync(file)) return undefined;
  try {
    const { quiet, carried }: NudgeMemory = JSON.parse(readBoundedFile(file, MAX_BYTES));
    return { quiet: quiet.filter(Boolean), carried: carried.filter(Boolean) };
  } catch {
    return undefined;
  }
}

function save(file: string, memory: NudgeMemory, isNew: boolean): void {
  const folder = path.dirname(file);
  replaceFile(file, JSON.stringify(memory));
  // Sweeping for one new file in sixteen is enough to bound the folder.
  if (!isNew || !file.endsWith('0.json')) return;
  for (const old of readdirSync(folder).map((name) => path.join(folder, name))) {
    if (Date.now() - statSync(old).mtimeMs > KEPT_MS) rmSync(old);
  }
}
