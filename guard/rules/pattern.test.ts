import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compilePattern, mayMatch } from './pattern';

function matches(source: string, text: string, ignoreCase = false) {
  const pattern = compilePattern(source, ignoreCase);
  return mayMatch(pattern, text.toLowerCase()) && pattern.regex.test(text);
}

const r = String.raw;

test.each([
  // Regex, a text that it matches, and one that it does not.
  [r`(?i)\bdrop\b`, 'x DROP y', 'raindrop'],
  [r`(?i:drop) t`, 'DROP t', 'DROP T'],
  [r`(?P<q>['"])x(?P=q)`, '"x"', `"x'`],
  [r`(?<q>['"])x\k<q>`, '"x"', `"x'`],
  [r`(?<n>a)(b)\2`, 'abb', 'aba'],
  [r`\Als\Z`, 'ls', 'ls\n'],
  ['ls$', 'ls\n', 'ls\nx'],
  ['^b', 'b', 'a\nb'],
  ['(?m)^b$', 'a\nb\nc', 'a\nbc'],
  ['a.b', 'a\rb', 'a\nb'],
  ['(?s)a.b', 'a\nb', 'ab'],
  ['(?ims)^A.b', 'x\na\nb', 'xa\nb'],
  ['(?x) git \\s+ push  # comment', 'git push', 'gitpush'],
  ['(?a)^a{,2}$', 'aa', 'aaa'],
  ['^[]a]+$', ']a', 'b'],
  ['^[^]a]+$', 'b', ']'],
  ['a[^]*b[c]', 'a\nbc', 'a\nc'],
  ['^[[(]x', '[x', 'x'],
  ['^[;&&|]$', '&', 'a'],
  [r`^[\w-.]+$`, 'a-b.c', 'a b'],
  [r`^[.-\w]+$`, 'a-b.c', 'a b'],
  ['^[[:digit:]x]+$', '1x', 'y'],
  [r`\-\-force\"`, '--force"', '--force'],
  [r`caf\xe9 \u{1F600}\U0001F600\u0041`, 'café 😀😀A', 'cafe'],
  ['x{', 'x{', 'x'],
  ['^a++b', 'aab', 'b'],
  ['(?<!no-)verify(?! later)', '--verify', '--no-verify'],
  ['(?#note)a', 'a', 'b'],
  ['(?i)ÉCOLE', 'école', 'ecole'],
])('%s means what it does in Python or JavaScript', (source, yes, no) => {
  expect([matches(source, yes), matches(source, no)]).toEqual([true, false]);
});

test.each(['(', '[a', '*a', 'a(?m)b', r`\k<none>`, '[z-a]', 'a\\'])('%s is refused', (source) => {
  expect(() => compilePattern(source, false)).toThrow();
});

test('a text without the words that a regex needs is ruled out', () => {
  const pattern = compilePattern(r`\bgit\s+(push|pull)\b`, false);
  expect(['git push', 'git pull', 'git status', 'push'].map((text) => mayMatch(pattern, text))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test('ruling out never loses a match', () => {
  const { regex } = fc.letrec<{ regex: string; atom: string }>((tie) => ({
    atom: fc.oneof(
      { depthSize: 'small' },
      fc.constantFrom('a', 'b', 'B', 'ab', '.', '[ab]', r`\s`),
      tie('regex').map((inner) => `(${inner})`),
    ),
    regex: fc
      .array(
        fc.oneof(
          fc
            .tuple(tie('atom'), fc.constantFrom('', '', '?', '*', '+', '{0,2}', '{2}', '|'))
            .map((parts) => parts.join('')),
          fc.constantFrom('(?!a)', '(?<=b)', '^', '$', r`\b`),
        ),
        { minLength: 1, maxLength: 3 },
      )
      .map((parts) => parts.join('')),
  }));
  const text = fc.string({ unit: fc.constantFrom('a', 'b', 'A', 'B', ' '), maxLength: 6 });
  fc.assert(
    fc.property(regex, text, fc.boolean(), (source, sample, ignoreCase) => {
      expect(matches(source, sample, ignoreCase)).toBe(new RegExp(source, ignoreCase ? 'i' : '').test(sample));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
