import { structuredPatch } from 'diff';

export type InputPart = { label?: string; text: string } | { diff: string };

/** Past this, finding the shortest diff could stall the page. */
const MAX_DIFF_MS = 200;

/** Lays out a call's input for reading. Every field ends up in some part, so nothing is approved unseen. */
export function inputParts(input: Record<string, unknown>): InputPart[] {
  const rest = new Map(Object.entries(input));
  const has = (...names: string[]): boolean => names.every((name) => typeof rest.get(name) === 'string');
  const take = (name: string): string => {
    const text = rest.get(name) as string;
    rest.delete(name);
    return text;
  };

  const parts: InputPart[] = [];
  if (has('command')) parts.push({ text: take('command') });
  if (has('file_path')) {
    parts.push({ text: take('file_path') });
    if (has('old_string', 'new_string')) parts.push({ diff: diffOf(take('old_string'), take('new_string')) });
    else if (has('content') && rest.get('content')) parts.push({ diff: diffOf('', take('content')) });
  }
  for (const [label, value] of rest) {
    parts.push({ label, text: typeof value === 'string' ? value : JSON.stringify(value, null, 2) });
  }
  return parts;
}

function diffOf(before: string, after: string): string {
  const marked = (text: string, mark: string): string[] => (text ? text.split('\n').map((line) => mark + line) : []);
  const options = { context: Number.MAX_SAFE_INTEGER, timeout: MAX_DIFF_MS };
  const shortest = before && after && structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', options)?.hunks[0];
  const [removed, added] = [marked(before, '-'), marked(after, '+')];
  const lines = shortest ? shortest.lines : removed.concat(added);
  return `@@ -1,${removed.length} +1,${added.length} @@\n${lines.join('\n')}`;
}
