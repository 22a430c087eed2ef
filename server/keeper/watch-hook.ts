import { setTimeout } from 'node:timers/promises';
import type { KeeperStart } from '../protocol/launch';
import { findProcesses, markedAs, ownedBy, procFile, signal } from '../supervisor/processes';
import type { HookLiveness } from './hook-liveness';
import type { Program } from './program';
import type { Terminal } from './terminal';
import { TranscriptTail } from './transcript-tail';

const POLL_MS = 250;
/** A CLI may write its transcript a little after it has drawn its screen. */
const POLLS_AFTER_OUTPUT = 12;

/** Shows `liveness` what the CLI's transcripts gain. An agent at work draws, so an idle one costs nothing. */
export async function watchHook(
  { adapter, launch }: Program,
  terminal: Terminal,
  liveness: HookLiveness,
): Promise<void> {
  const { transcripts } = adapter.supervised;
  if (!transcripts) return;
  const tail = new TranscriptTail(transcripts, launch);
  let pollsLeft = 0;
  terminal.on('output', () => {
    pollsLeft = POLLS_AFTER_OUTPUT;
  });
  while (true) {
    await new Promise((resolve) => terminal.once('output', resolve));
    for (; pollsLeft > 0; pollsLeft--) {
      await setTimeout(POLL_MS);
      liveness.check(await tail.read());
    }
  }
}

/** Signals the session's processes, but for the keeper and its own children, which share its process session. */
export function signalAgent({ launch, account }: KeeperStart, name: NodeJS.Signals): void {
  const sessionOf = (pid: number): string | undefined => /^NSsid:\t(\d+)/m.exec(procFile(pid, 'status'))?.[1];
  const [inSession, isOurs, keepers] = [markedAs(launch.sessionId), ownedBy(account.uid), sessionOf(process.pid)];
  const isAgents = (pid: number): boolean => inSession(pid) && isOurs(pid) && sessionOf(pid) !== keepers;
  // The second round catches what was forked during the first.
  for (let round = 0; round < 2; round++) for (const pid of findProcesses(isAgents)) signal(pid, name);
}
