import type { LineCounts } from '../types';
import { counted } from '../words';

export function describeUnreadable({ unreadable, firstUnreadable }: LineCounts): string {
  return `${counted(unreadable, 'line')} could not be read, the first at line ${firstUnreadable}`;
}

/** Why a file is no history at all, if it is none. */
export function historyFault(counts: LineCounts): string | undefined {
  if (counts.calls > 0 || counts.unreadable <= counts.skipped) return undefined;
  return `${describeUnreadable(counts)}. Each line must be one JSON object, in UTF-8 and uncompressed.`;
}
