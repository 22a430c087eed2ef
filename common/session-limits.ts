import type { ProjectLimits } from '@/server/console/projects/schemas';
import type { LimitReached, SessionLimits } from '@/server/protocol/limits';

/** What a project may set. Below these, not even the guarded shell could work. */
export const LIMIT_RANGES = {
  memoryMb: { min: 100, max: 100_000_000 },
  diskMb: { min: 50, max: 100_000_000 },
  processes: { min: 50, max: 1_000_000 },
} as const;

export const LIMIT_NAMES = Object.keys(LIMIT_RANGES) as (keyof SessionLimits)[];

/** As a form holds them. */
export function limitsAsText({ memoryMb, diskMb, processes }: ProjectLimits): Record<keyof ProjectLimits, string> {
  return { memoryMb: String(memoryMb ?? ''), diskMb: String(diskMb ?? ''), processes: String(processes ?? '') };
}

export function formatMb(mb: number): string {
  return mb < 1024 ? `${mb} MB` : `${(mb / 1024).toLocaleString('en', { maximumFractionDigits: 1 })} GB`;
}

export function describeLimits({ memoryMb, diskMb, processes }: SessionLimits): string {
  return `${formatMb(memoryMb)} of memory, ${formatMb(diskMb)} of disk and ${processes.toLocaleString('en')} processes`;
}

/** A few words, such as "over the memory limit of 2 GB". */
export function nameLimit({ resource, limit }: LimitReached): string {
  return {
    memory: `over the memory limit of ${formatMb(limit)}`,
    disk: `over the disk limit of ${formatMb(limit)}`,
    processes: `over the limit of ${limit.toLocaleString('en')} processes and threads`,
    free_disk: `into the last ${formatMb(limit)} of the machine’s disk`,
  }[resource];
}

/** What happened, for the agent and for people alike. */
export function describeLimitReached(reached: LimitReached): string {
  const { killed, paused } = reached;
  return [
    `The session went ${nameLimit(reached)}.`,
    ...(killed.length > 0 ? [`Killed: ${killed.join(', ')}.`] : []),
    ...(paused ? ['The agent was paused.'] : []),
  ].join(' ');
}

/** What a person can do about it. */
export function adviseOnLimit({ resource, paused }: LimitReached): string {
  const change =
    resource === 'free_disk'
      ? 'Deleting sessions that are finished makes room.'
      : 'An owner can raise the limit on the project’s page, and a restart then applies it.';
  if (!paused) return `The agent is told why, and can go on. ${change}`;
  return resource === 'disk' || resource === 'free_disk'
    ? `No work is lost. Restart the session and have the agent delete what it does not need. ${change}`
    : `The agent’s CLI itself takes nearly all of it. A restart continues the conversation, and no work is lost. ${change}`;
}
