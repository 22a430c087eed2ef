import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { sha256 } from '../secrets';

type Selector = (pid: number) => boolean;

const KILL_ROUNDS = 200;

/**
 * A session's processes are marked with a number of its own in RLIMIT_LOCKS, a limit that Linux no longer enforces.
 * It is inherited through fork, setsid and `env -i`, and needs neither cgroups nor namespaces.
 */
function markOf(id: string): number {
  return Number.parseInt(sha256(id).slice(0, 12), 16);
}

/** The start of a command that runs the rest marked, and under the account's limit on processes. */
export function marked(id: string, maxProcesses: number): string[] {
  const ceiling = Number(procFile(process.pid, 'limits').match(/^Max processes +\w+ +(\d+)/m)?.[1] ?? maxProcesses);
  return ['prlimit', `--locks=${markOf(id)}`, `--nproc=${Math.min(maxProcesses, ceiling)}`, '--'];
}

export function markedAs(id: string): Selector {
  const line = new RegExp(`^Max file locks +\\d+ +${markOf(id)} `, 'm');
  return (pid) => line.test(procFile(pid, 'limits'));
}

export function ownedBy(uid: number): Selector {
  return (pid) => procFile(pid, 'status').includes(`\nUid:\t${uid}\t`);
}

/** The supervisor of one install, by the title that it takes. Only root's processes count, as anyone can take a title. */
export function titled(title: string): Selector {
  const isRoots = ownedBy(0);
  return (pid) => procFile(pid, 'comm') === `${title}\n` && isRoots(pid);
}

/** Threads count against the limit on processes. */
export function countThreads(select: Selector): number {
  return findProcesses(select).reduce(
    (sum, pid) => sum + Number(procFile(pid, 'status').match(/^Threads:\t(\d+)/m)?.[1] ?? 0),
    0,
  );
}

/** Stops them all before killing any, so that none forks out of reach. */
export async function killProcesses(select: Selector): Promise<void> {
  for (let round = 0; round < KILL_ROUNDS; round++) {
    const pids = findProcesses(select);
    if (pids.length === 0) return;
    for (const pid of pids) signal(pid, 'SIGSTOP');
    for (const pid of pids) signal(pid, 'SIGKILL');
    await setTimeout(25);
  }
  throw new Error('Some processes could not be killed.');
}

export function findProcesses(select: Selector): number[] {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && select(pid) && !/^State:\tZ.*^Threads:\t1$/ms.test(procFile(pid, 'status')));
}

export function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return ''; // It has just ended.
  }
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has just ended.
  }
}
