// The kernel's own limits, behind the watcher: they catch what is too fast for it. Only version 2 of control groups is used.
import { existsSync, mkdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '@/guard/errors';
import type { SessionLimits } from '../../protocol/limits';
import { MB } from './defaults';

const CONTROLLERS = ['memory', 'pids'];
/** The kernel steps in a little later than the watcher, which chooses better and can say why. */
const MARGIN = 1.25;

/**
 * Undoes `claimControlGroup` once the supervisor has ended, however it ended. systemd cannot start a process in a group
 * that hands controllers down, so without this no restart would work while sessions run.
 */
export const RELEASE_COMMAND = [
  '/bin/sh',
  '-c',
  'own=$(sed -n s/^0:://p /proc/self/cgroup); echo -memory -pids > "/sys/fs/cgroup${own%/.control}/cgroup.subtree_control"',
];

/** The folder of the group that this process is in. */
export function ownControlGroup(): string {
  return path.join('/sys/fs/cgroup', /^0::(.*)/m.exec(readFileSync('/proc/self/cgroup', 'utf8'))?.[1] ?? '');
}

/** Readies a delegated group to hold a group for each session. False if it has no controllers to hand down. */
export function claimControlGroup(group: string): boolean {
  const read = (name: string): string[] => readFileSync(path.join(group, name), 'utf8').split(/\s/).filter(Boolean);
  // The machine's root group has no type, and is nobody's to claim.
  if (!existsSync(path.join(group, 'cgroup.type'))) return false;
  if (!CONTROLLERS.every((name) => read('cgroup.controllers').includes(name))) return false;
  // A group holds either processes or controllers for its children.
  mkdirSync(path.join(group, 'guard'), { recursive: true });
  for (const pid of read('cgroup.procs')) attempt(() => writeFileSync(path.join(group, 'guard/cgroup.procs'), pid));
  writeFileSync(path.join(group, 'cgroup.subtree_control'), CONTROLLERS.map((name) => `+${name}`).join(' '));
  return true;
}

/** Makes the session's group if need be, and returns its folder. */
export function limitSessionGroup(group: string, sessionId: string, { memoryMb, processes }: SessionLimits): string {
  const folder = sessionGroup(group, sessionId);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, 'memory.max'), String(Math.round(memoryMb * MB * MARGIN)));
  writeFileSync(path.join(folder, 'pids.max'), String(Math.round(processes * MARGIN)));
  return folder;
}

export function removeSessionGroup(group: string, sessionId: string): void {
  attempt(() => rmdirSync(sessionGroup(group, sessionId)));
}

/** The start of a command, run as root, that runs the rest in the group. */
export function inGroup(folder: string): string[] {
  return ['/bin/sh', '-ec', 'echo $$ > "$0"; exec "$@"', path.join(folder, 'cgroup.procs')];
}

/** How many of the group's processes the kernel has killed for memory. */
export function countKernelKills(folder: string): number {
  const events = attempt(() => readFileSync(path.join(folder, 'memory.events'), 'utf8')) ?? '';
  return Number(/^oom_kill (\d+)/m.exec(events)?.[1] ?? 0);
}

function sessionGroup(group: string, sessionId: string): string {
  return path.join(group, `session-${sessionId}`);
}
