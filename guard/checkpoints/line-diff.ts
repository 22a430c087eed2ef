import { type StructuredPatchHunk, structuredPatch } from 'diff';
import type { Contents } from './contents';
import type { Change, Entry } from './entries';

const TEXT_BYTES = 1024 * 1024;
/** Finding the shortest diff takes time that grows with the square of its length. */
const MAX_EDITS = 400;

export interface LineDiff {
  hunks: StructuredPatchHunk[];
  added: number;
  removed: number;
}

/** Undefined where either side is binary, over 1 MB or left out. */
export function textsOf(contents: Contents, { from, to }: Change): [string, string] | undefined {
  const before = textOf(contents, from);
  const after = before === undefined ? undefined : textOf(contents, to);
  return before === undefined || after === undefined ? undefined : [before, after];
}

export function lineDiff(before: string, after: string, maxEditLength: number = MAX_EDITS): LineDiff {
  const shortest = before && after && structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength });
  const hunks = shortest ? shortest.hunks : replacement(before, after);
  const count = (sign: string): number => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  return { hunks, added: count('+'), removed: count('-') };
}

/** One hunk, from the first line that differs to the last. */
function replacement(before: string, after: string): StructuredPatchHunk[] {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const common = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < common && old[head] === fresh[head]) head++;
  while (head + tail < common && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const [removed, added] = [old.slice(head, old.length - tail), fresh.slice(head, fresh.length - tail)];
  const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
  const hunk = { oldStart: head + 1, oldLines: removed.length, newStart: head + 1, newLines: added.length, lines };
  return lines.length > 0 ? [hunk] : [];
}

function linesOf(text: string): string[] {
  return text ? text.replace(/\n$/, '').split('\n') : [];
}

function textOf(contents: Contents, entry: Entry | undefined): string | undefined {
  if (!entry || entry.kind === 'folder') return '';
  if ((entry.kind !== 'file' && entry.kind !== 'symlink') || entry.size > TEXT_BYTES) return undefined;
  const bytes = contents.read(entry.content);
  return bytes.includes(0) ? undefined : bytes.toString();
}
