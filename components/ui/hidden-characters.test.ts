import { expect, test } from 'vitest';
import { revealHidden } from './hidden-characters';

test.each([
  ['echo \u202Etxt.sh', 'echo ‹U+202E›txt.sh'],
  ['r\u200Bm', 'r‹U+200B›m'],
  ['safe\r\u001b[2Kother', 'safe‹CR›‹ESC›[2Kother'],
  ['ls\u00A0-l', 'ls‹U+00A0›-l'],
  ['a\u{E0041}\u3164\u2028\0', 'a‹U+E0041›‹U+3164›‹U+2028›‹U+0000›'],
])('spells out what %j hides', (text, shown) => {
  expect(revealHidden(text)).toBe(shown);
});

test('leaves ordinary text in any script alone', () => {
  const text = 'git commit -m "naïve 日本語 שלום 🎉"\n\tdone';
  expect(revealHidden(text)).toBe(text);
});
