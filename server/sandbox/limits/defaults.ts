import { statfsSync } from 'node:fs';
import { totalmem } from 'node:os';
import { LIMIT_RANGES } from '@/common/session-limits';
import type { SessionLimits } from '../../protocol/limits';
import type { Settings } from '../../settings';

export const MB = 2 ** 20;
const MAX_DISK_MB = 50 * 1024;
/** A browser test with many workers stays below this. */
const MAX_PROCESSES = 4096;

/** Generous enough for any ordinary build, while one session cannot take the whole machine. */
export function defaultLimits({ data, processesPerAccount }: Settings): SessionLimits {
  const { blocks, bsize } = statfsSync(data);
  // In a container, the machine's memory is what the container may use.
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return {
    memoryMb: roundMb(memory / 2),
    diskMb: Math.max(LIMIT_RANGES.diskMb.min, Math.min(MAX_DISK_MB, roundMb((blocks * bsize) / 4))),
    processes: Math.min(MAX_PROCESSES, processesPerAccount),
  };
}

/** The limits of a session whose project has chosen these. */
export function limitsFor(settings: Settings, chosen: Partial<SessionLimits> = {}): SessionLimits {
  const limits = { ...defaultLimits(settings), ...chosen };
  return { ...limits, processes: Math.min(limits.processes, settings.processesPerAccount) };
}

function roundMb(bytes: number): number {
  const step = bytes < 2048 * MB ? 1 : 1024;
  return Math.round(bytes / MB / step) * step;
}
