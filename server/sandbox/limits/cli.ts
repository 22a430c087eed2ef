import { procFile } from '../../supervisor/processes';
import type { SessionProcess } from './process-table';

/** Finds the processes of the agent's CLI, which must outlive any hog that it starts. */
export class CliFinder {
  #leader?: number;

  constructor(
    /** The device number of the session's terminal, once the CLI has been started on it. */
    private readonly terminal: () => number | undefined,
    private readonly lastArgument: string,
  ) {}

  /** The process that leads the terminal, and those to which it hands its arguments on, as Codex and Gemini CLI do. */
  find(all: SessionProcess[]): SessionProcess[] {
    const terminal = this.terminal();
    if (terminal) this.#leader ??= all.find(({ pid }) => leadsTerminal(pid, terminal))?.pid;
    const cli = all.filter(({ pid }) => pid === this.#leader);
    for (const { pid } of cli) cli.push(...all.filter((each) => each.parent === pid && this.#hasArguments(each.pid)));
    return cli;
  }

  #hasArguments(pid: number): boolean {
    return procFile(pid, 'cmdline').endsWith(`\0${this.lastArgument}\0`);
  }
}

function leadsTerminal(pid: number, terminal: number): boolean {
  const stat = procFile(pid, 'stat');
  const [, , , session, device] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return Number(session) === pid && Number(device) === terminal;
}
