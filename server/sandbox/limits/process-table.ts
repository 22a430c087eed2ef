import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { procFile } from '../../supervisor/processes';

/** Linux reuses process ids, so each search looks again at one in this many of the other processes. */
const RECHECKED_SHARE = 32;

export interface SessionProcess {
  pid: number;
  parent: number;
  group: number;
  name: string;
  threads: number;
  /** In bytes, without cached files, which the kernel can take back. What it shares with others counts in full. */
  memory: number;
  /** The bytes that it has written so far, with those of its children that have ended. */
  written: number;
}

/**
 * A session's processes, read from /proc. It searches the machine for new ones only after one of the session's has run,
 * since nothing else can start one. So an idle session costs a few small reads, however busy the machine is.
 */
export class ProcessTable {
  /** The status of each as last read, which changes whenever its main thread runs. */
  #ours = new Map<number, string>();
  #others = new Set<number>();
  #searches = 0;

  constructor(
    private readonly belongs: (pid: number) => boolean,
    /** `write_bytes` counts what goes to a disk. Files in memory show only in `wchar`, as pipes and sockets do. */
    private readonly writeCounter: 'write_bytes' | 'wchar' = 'write_bytes',
  ) {}

  read({ search }: { search: boolean }): SessionProcess[] {
    let hasRun = false;
    for (const [pid, before] of this.#ours) {
      const status = statusOf(pid);
      hasRun ||= status !== before;
      if (status && (status === before || this.belongs(pid))) this.#ours.set(pid, status);
      else this.#ours.delete(pid);
    }
    if (search || hasRun) this.#search();
    return [...this.#ours].map(([pid, status]) => ({
      pid,
      parent: field(status, 'PPid'),
      group: field(status, 'NSpgid'),
      name: /^Name:\t(.*)/.exec(status)?.[1] ?? '',
      threads: field(status, 'Threads'),
      memory: 1024 * (field(status, 'RssAnon') + field(status, 'RssShmem') + field(status, 'VmSwap')),
      written: field(procFile(pid, 'io'), this.writeCounter),
    }));
  }

  #search(): void {
    const turn = this.#searches++ % RECHECKED_SHARE;
    const others = new Set<number>();
    for (const pid of readdirSync('/proc').map(Number)) {
      if (!pid || this.#ours.has(pid)) continue;
      const isKnown = this.#others.has(pid) && pid % RECHECKED_SHARE !== turn;
      if (!isKnown && this.belongs(pid)) this.#ours.set(pid, statusOf(pid));
      else others.add(pid);
    }
    this.#others = others;
  }
}

/** Splits shared memory fairly, as between a server and its forked workers. It is slow, as the kernel walks every page. */
export async function withSharedMemorySplit(each: SessionProcess): Promise<SessionProcess> {
  const totals = await readFile(`/proc/${each.pid}/smaps_rollup`, 'utf8').catch((error: NodeJS.ErrnoException) =>
    error.code === 'EACCES' ? undefined : '',
  );
  // A process can keep its map from its own account, as ssh-agent does.
  if (totals === undefined) return each;
  return { ...each, memory: 1024 * (field(totals, 'Pss') - field(totals, 'Pss_File') + field(totals, 'SwapPss')) };
}

export function total(processes: SessionProcess[], of: 'memory' | 'threads' | 'written'): number {
  return processes.reduce((sum, each) => sum + each[of], 0);
}

/** Without the count of pending signals, which is the whole account's. */
function statusOf(pid: number): string {
  return procFile(pid, 'status').replace(/^SigQ:.*/m, '');
}

function field(text: string, name: string): number {
  const start = text.indexOf(`\n${name}:`);
  return start < 0 ? 0 : Number.parseInt(text.slice(start + name.length + 2, start + name.length + 40), 10);
}
