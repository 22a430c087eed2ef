import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MASK, maskKnown } from '../audit/redact';

const bash = (script: string, secret: string) =>
  execFileSync('bash', ['--norc', '-c', script], { env: { PW: secret, LC_ALL: 'C' } as any, encoding: 'utf8' });
const json = (text: string) => JSON.stringify(text);
const QUOTERS: ((secret: string) => string)[] = [
  json,
  (secret) => json(json(secret)),
  (secret) => json(secret).replace(/[^ -~]|[&<>]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`),
  (secret) => json(secret).replaceAll('/', '\\/'),
  encodeURIComponent,
  (secret) => new URLSearchParams({ '': secret }).toString(),
  (secret) => secret.replaceAll("'", "''"),
  (secret) => json(secret.replaceAll("'", `'"'"'`)),
  (secret) => secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll("'", '&#39;'),
  (secret) => bash('exec 2>&1; set -x; : "$PW"; set +x; printf "%q\\n" "$PW"; declare -p PW; echo "${PW@Q}"', secret),
];

test('a secret is masked however it is quoted', () => {
  const middle = fc.string({ unit: fc.constantFrom(...`ab1'"\\$\`!&<>%/+ #*(é🔑\t`), minLength: 1, maxLength: 10 });
  fc.assert(
    fc.property(middle, (text) => {
      const secret = `Qz9${text}Jy7`;
      for (const quote of QUOTERS) expect(maskKnown(quote(secret), [secret])).not.toMatch(/Qz9|Jy7/);
    }),
    { seed: 1, numRuns: 150, examples: [["it's$a-pw"]] },
  );
});

test('a mask covers the secret and no more, and overlapping secrets whole', () => {
  expect(maskKnown(String.raw`+ psql 'it'\''s$a-pw' -c x`, ["it's$a-pw"])).toBe(`+ psql '${MASK}' -c x`);
  expect(maskKnown('<abcdefghi>', ['abcdef', 'defghi'])).toBe(`<${MASK}>`);
  expect(maskKnown('us-east-2 useast1', ['us-east-1'])).toBe('us-east-2 useast1');
});

test('a secret full of escapes does not hang on a text full of them', () => {
  const text = `key${String.raw`\\\\'$`.repeat(39)}!`.repeat(2000);
  expect(maskKnown(text, [`key${String.raw`\'$`.repeat(40)}`])).toBe(text);
});
