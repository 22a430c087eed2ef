import { writeFileSync } from 'node:fs';

/** As far above agents as `nice` puts them below. */
const NICENESS = '-10';

/**
 * Lets the console or a keeper run ahead of agents. Most kernels share the processors evenly among process sessions
 * ("autogroups"), where an agent's own `nice` counts for nothing. The process must have been started detached.
 */
export function raisePriority(pid: number | undefined): void {
  try {
    writeFileSync(`/proc/${pid}/autogroup`, NICENESS);
  } catch {
    // The kernel has no autogroups, or this is a container or a start without root.
  }
}
