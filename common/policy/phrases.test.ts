import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Phrase, toPhrase, toRegex } from './phrases';

test.each<[Phrase['kind'], string, string[], string[]]>([
  [
    'starts',
    'git push',
    ['git push', 'git -C lib push origin', 'git --no-pager push'],
    ['git pushy', 'git stash push'],
  ],
  ['starts', './scripts/deploy.sh', ['deploy.sh prod'], ['deployXsh', 'cat deploy.sh']],
  ['starts', 'rm  "-rf"', ['rm -rf build'], ['rm -r build']],
  [
    'words',
    'kubectl prod delete',
    ['kubectl delete pod a -n prod'],
    ['kubectl delete -n production', 'kubectl2 prod delete'],
  ],
  ['contains', 'a.b(', ['echo a.b(c)'], ['echo aXb(']],
])('a command that %s %s', (kind, text, matches, misses) => {
  const regex = new RegExp(toRegex({ kind, text }, true));
  expect([...matches, ...misses].filter((command) => regex.test(command))).toEqual(matches);
});

test('a phrase reads back as it was typed, and any other regex as itself', () => {
  for (const kind of ['starts', 'words', 'contains'] as const) {
    const phrase = { kind, text: 'npm publish --tag=1.0' };
    expect(toPhrase(toRegex(phrase, true), true)).toEqual(phrase);
  }
  expect(toPhrase('^git (push|pull)', true)).toEqual({ kind: 'regex', text: '^git (push|pull)' });
});

test('opening a regex in the form never changes it', () => {
  const regex = fc
    .string({ unit: fc.constantFrom(...'ab ^$.\\/"(?!S)'), minLength: 1 })
    .filter((it) => it.trim() !== '');
  fc.assert(
    fc.property(
      regex,
      fc.boolean(),
      (source, onCommands) => toRegex(toPhrase(source, onCommands), onCommands) === source,
    ),
    { seed: 1, numRuns: 1000 },
  );
});
