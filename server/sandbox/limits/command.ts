import type { SessionLimits } from '../../protocol/limits';
import { MB } from './defaults';

/** When memory runs out, the kernel counts a process as larger by this many thousandths of it. Keepers stay at 0. */
export const OOM_SCORES = { cli: 500, tools: 1000 };

/** .NET 7 to 9 make a sparse file of 2 TB as they start, unless this is set, and would die of the limit on a file's size. */
export const LIMIT_VARIABLES = { DOTNET_EnableWriteXorExecute: '0' };

/**
 * The start of a command that runs the rest as the agent's: behind keepers and the console for processor time, and
 * ahead of them when the kernel must kill. No one file can outgrow the disk limit, however fast it is written.
 */
export function limited({ diskMb }: SessionLimits): string[] {
  return ['nice', 'choom', `--adjust=${OOM_SCORES.cli}`, '--', 'prlimit', `--fsize=${diskMb * MB}:`, '--'];
}
