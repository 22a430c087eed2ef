import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generatedPages } from './rule-pages';

test.each(Object.entries(generatedPages()))('%s is current (run scripts/rule-docs.ts)', (file, text) => {
  expect(readFileSync(new URL(`../${file}`, import.meta.url), 'utf8')).toBe(text);
});
