import { expect, test } from 'vitest';
import { diffLines } from './diff-lines';

test('numbers lines, and tells a removed SQL comment from a file header', () => {
  const diff = ['--- a', '+++ b', '@@ -4,2 +7,2 @@', ' same', '--- note', '+++i', '--- next', ''].join('\n');
  expect(diffLines(diff).map(({ kind, before, after }) => [kind, before, after])).toEqual([
    ['header', undefined, undefined],
    ['header', undefined, undefined],
    ['hunk', undefined, undefined],
    ['context', 4, 7],
    ['removed', 5, undefined],
    ['added', undefined, 8],
    ['header', undefined, undefined],
  ]);
});

test('shows a diff that was cut short', () => {
  expect(diffLines('@@ -0,0 +1,900 @@\n+one').at(-1)).toEqual({ kind: 'added', text: '+one', after: 1 });
});
