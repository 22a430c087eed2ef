import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffLines } from '@/components/ui/diff-lines';
import { inputParts } from './input-parts';

test('a field that has no layout of its own is still shown', () => {
  expect(inputParts({ command: 'ls', timeout: 5, file_path: 7, content: '' })).toEqual([
    { text: 'ls' },
    { label: 'timeout', text: '5' },
    { label: 'file_path', text: '7' },
    { label: 'content', text: '' },
  ]);
});

test('emptying a file shows as such', () => {
  expect(inputParts({ file_path: 'a', content: '' })).toEqual([{ text: 'a' }, { label: 'content', text: '' }]);
});

test('the diff of an edit holds every character of both texts', () => {
  const text = fc
    .array(fc.constantFrom('a', 'b', '\n', '\r', '+', '-', '\\', '@@ -1 +1 @@', ' '))
    .map((p) => p.join(''));
  fc.assert(
    fc.property(text, text, (before, after) => {
      const [, part] = inputParts({ file_path: 'a', old_string: before, new_string: after });
      const lines = diffLines(part.diff).slice(1);
      const side = (kind) =>
        lines.filter((line) => [kind, 'context'].includes(line.kind)).map((line) => line.text.slice(1));
      expect([side('removed').join('\n'), side('added').join('\n')]).toEqual([before, after]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
