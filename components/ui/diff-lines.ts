export interface DiffLine {
  kind: 'header' | 'hunk' | 'added' | 'removed' | 'context';
  text: string;
  before?: number;
  after?: number;
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** Classifies each line of a unified diff. Unlike a patch parser it drops nothing and accepts a diff that was cut short. */
export function diffLines(diff: string): DiffLine[] {
  let [before, beforeEnd, after, afterEnd] = [0, 0, 0, 0];
  return diff
    .replace(/\n$/, '')
    .split('\n')
    .map((text): DiffLine => {
      const hunk = HUNK.exec(text);
      if (hunk) {
        [before, after] = [Number(hunk[1]), Number(hunk[3])];
        [beforeEnd, afterEnd] = [before + Number(hunk[2] ?? 1), after + Number(hunk[4] ?? 1)];
        return { kind: 'hunk', text };
      }
      if ((before >= beforeEnd && after >= afterEnd) || text.startsWith('\\')) return { kind: 'header', text };
      if (text.startsWith('+')) return { kind: 'added', text, after: after++ };
      if (text.startsWith('-')) return { kind: 'removed', text, before: before++ };
      return { kind: 'context', text, before: before++, after: after++ };
    });
}
