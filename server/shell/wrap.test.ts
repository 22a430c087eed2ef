import { expect, test } from 'vitest';
import { wrap } from './wrap';

test.each([
  ['one two three four', 'one two\nthree four'],
  ['exactly 10 more', 'exactly 10\nmore'],
  ['one\n\n  two three four', 'one\n\n  two\nthree four'],
  ['see /a/very/long/path now', 'see\n/a/very/long/path\nnow'],
  ['run `git stash pop`. Then go', 'run\n`git stash pop`.\nThen go'],
  ['a lone ` is a word', 'a lone `\nis a word'],
])('%j wraps at words', (text, wrapped) => {
  expect(wrap(text, 10)).toBe(wrapped);
});
