import type { LineCounts } from './analytics';
import { counted } from './text';

/** What a person should know about a file that was read, in sentences. */
export function warningsAbout(counts: LineCounts): string[] {
  const { unreadable, stray } = counts;
  const warnings = unreadable > 0 ? [`${describeUnreadable(counts)}.`] : [];
  if (stray) {
    const first = `the first at line ${stray.firstLine} under "${stray.firstTool}"`;
    warnings.push(
      `${counted(stray.calls, 'command was', 'commands were')} not read as shell, ${first}. For a shell command, name the tool Bash.`,
    );
  }
  return warnings;
}

function describeUnreadable({ unreadable, firstUnreadable }: LineCounts): string {
  return `${counted(unreadable, 'line')} could not be read, the first at line ${firstUnreadable}`;
}

/** Why a file is no history at all, if it is none. */
export function historyFault(counts: LineCounts): string | undefined {
  if (counts.calls > 0 || counts.unreadable <= counts.skipped) return undefined;
  return `${describeUnreadable(counts)}. Each line must be one JSON object, in UTF-8 and uncompressed.`;
}
