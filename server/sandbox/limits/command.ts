import type { SessionLimits } from '../../protocol/limits';
import { procFile } from '../../supervisor/processes';
import { inGroup } from './control-groups';
import { MB } from './defaults';

/** When memory runs out, the kernel counts a process as larger by this many thousandths of all that there is. */
export const OOM_SCORES = { sandbox: 500, tools: 1000 };

/** .NET 7 to 9 make a sparse file of 2 TB as they start, unless this is set, and would die of the limit on a file's size. */
export const LIMIT_VARIABLES = { DOTNET_EnableWriteXorExecute: '0' };

/**
 * The start of a command that runs the rest under the limits that the kernel can hold by itself. No one file can outgrow
 * the disk limit, however fast it is written, and the kernel kills these processes before any keeper or the console.
 */
export function underLimits({ diskMb }: SessionLimits, controlGroup?: string): string[] {
  // From where this process stands, since a container may have raised it for good.
  const score = Math.min(OOM_SCORES.tools, Number(procFile(process.pid, 'oom_score_adj')) + OOM_SCORES.sandbox);
  return [
    ...(controlGroup ? inGroup(controlGroup) : []),
    ...['choom', `--adjust=${Math.max(score, OOM_SCORES.sandbox)}`, '--'],
    ...['prlimit', `--fsize=${diskMb * MB}:`, '--'],
  ];
}

/**
 * The start of a command that caps folders which are held in memory, in mounts of the sandbox's own. Killing a process
 * would not free them, so each gets a fixed share. Older versions of bubblewrap cannot give one a size.
 */
export function withMemoryFolders({ memoryMb }: SessionLimits, folders: string[]): string[] {
  const cap = folders.map((folder) => `mount --no-mtab -o remount,size=${Math.ceil(memoryMb / 4)}m ${folder}`);
  return ['/bin/sh', '-ec', `${cap.join('; ')}; exec "$@"`, 'sh'];
}
