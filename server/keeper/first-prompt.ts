import { setTimeout } from 'node:timers/promises';
import type { AgentAdapter } from '@/guard/agents/adapter';
import type { ProofOfLife } from './proof-of-life';
import type { Status } from './status';
import type { Terminal } from './terminal';

const POLL_MS = 200;
/** After this long, the CLI is probably showing something that needs a person. */
const START_MS = 45_000;
/** An Enter that comes with the paste would count as part of it. */
const PASTE_MS = 400;

export interface FirstPrompt {
  cli: AgentAdapter['supervised'];
  prompt?: string;
  terminal: Terminal;
  status: Status;
  proofOfLife: ProofOfLife;
}

/** The prompt is typed, because an argument would show in `ps`. It waits for the CLI's own prompt box. */
export async function typeFirstPrompt({ cli, prompt, terminal, status, proofOfLife }: FirstPrompt): Promise<void> {
  const begun = performance.now();
  while (!cli.isReady(terminal.text({ scrollback: false }))) {
    if (performance.now() - begun > START_MS) status.setInitial('needs_you', 'Waiting for you in the terminal');
    await setTimeout(POLL_MS);
  }
  if (!prompt) return status.setInitial('idle');
  // Without its escape characters, the text cannot end the paste early.
  terminal.type(`\x1b[200~${prompt.replaceAll('\x1b', '')}\x1b[201~`);
  await setTimeout(PASTE_MS);
  terminal.type('\r');
  proofOfLife.prompted();
}
