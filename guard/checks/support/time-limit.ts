import type { Command, Reading } from '../../reader';

/** Claude Code's Monitor is made for commands that never end, and stops them at a deadline. */
export function hasTimeLimit({ via }: Command, { call }: Reading): boolean {
  return via.includes('timeout') || call.nativeTool === 'Monitor';
}
