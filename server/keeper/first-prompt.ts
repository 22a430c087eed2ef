import { setTimeout } from 'node:timers/promises';
import type { PromptBox } from '@/guard/agents/adapter';
import type { HookLiveness } from './hook-liveness';
import type { Status } from './status';
import type { Terminal } from './terminal';
import { waitUntil } from './wait-until';

/** After this long, the CLI is probably showing something that needs a person. */
const READY_TIMEOUT_MS = 45_000;
/** Codex and Gemini CLI take an Enter that follows a paste at once for one more line of it. */
const PASTE_MS = 250;
/** Just after its hook's first report, Gemini CLI loads a resumed conversation and drops what is typed meanwhile. */
const LOAD_MS = 750;
/** On a busy machine that takes longer, so a paste that has not shown by now is made again. */
const ECHO_MS = 10_000;
/** A CLI that reports its start does so at once. This allows for a machine under load. */
const START_REPORT_MS = 15_000;
const PASTE_TRIES = 3;

export interface FirstPrompt {
  promptBox: PromptBox;
  prompt?: string;
  terminal: Pick<Terminal, 'text' | 'type'>;
  status: Pick<Status, 'setInitial'>;
  liveness: Pick<HookLiveness, 'missedStart' | 'hasHeard'>;
}

/**
 * The prompt is typed, because an argument would show in `ps`. It waits for the CLI's own prompt box, and
 * Enter waits for the text to show there, so neither can answer a dialog.
 */
export async function typeFirstPrompt({ promptBox, prompt, terminal, status, liveness }: FirstPrompt): Promise<void> {
  const screen = (): string => terminal.text({ scrollback: false });
  const waitForPromptBox = (): Promise<boolean> => waitUntil(() => promptBox.isReady(screen()), READY_TIMEOUT_MS);
  const needsPerson = (step: string): void => status.setInitial('needs_you', step);

  while (!(await waitForPromptBox())) needsPerson('Waiting for you in the terminal');
  if (!prompt?.trim()) return status.setInitial('idle');

  if (promptBox.reportsAtStart) {
    // No work starts without a hook.
    while (!(await waitUntil(() => liveness.hasHeard, START_REPORT_MS))) {
      liveness.missedStart();
      needsPerson('The prompt was not sent');
    }
    await setTimeout(LOAD_MS);
  }

  const text = asPlainText(prompt);
  for (let tries = 0; tries < PASTE_TRIES && (await waitForPromptBox()); tries++) {
    const before = countEchoes(screen(), text);
    terminal.type(`\x1b[200~${text}\x1b[201~`);
    if (!(await waitUntil(() => countEchoes(screen(), text) > before, ECHO_MS))) continue;
    await setTimeout(PASTE_MS);
    return terminal.type('\r');
  }
  needsPerson('The prompt was not sent');
}

/** Text that a CLI can only send to its model. It runs a line that starts with `!` or `/` itself, with no hook. */
function asPlainText(prompt: string): string {
  const text = prompt
    .replace(/\r\n?/g, '\n')
    // An escape could end the paste early, and the CLIs drop invisible characters. Joiners are part of words and emoji.
    .replace(/(?![\n\t]|\u200c|\u200d|\ufe0f)[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu, '')
    .trim();
  // The last space closes the list that a final @name opens, which would take the Enter.
  return `${/^[#"'`*\s]*[\p{L}\p{N}]/u.test(text) ? '' : 'Task: '}${text} `;
}

/** How often the screen shows the text's end, however wrapped, or the label that stands for a long paste. */
function countEchoes(screen: string, text: string): number {
  const letters = (of: string): string => of.replace(/[^\p{L}\p{N}]/gu, '');
  return letters(screen).split(letters(text).slice(-8)).length + screen.split('[Pasted').length;
}
