import { appendFileSync, mkdtempSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { join } from 'shlex';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '../hook/testing/run';
import { CHAIN_START, link, verifyChain } from './chain';
import { type AuditEntry, appendEntry, readEntries } from './log';

const entry: AuditEntry = { time: '2027-01-01T00:00:00Z', agent: 'claude', decision: 'deny', rules: [], preview: 'é' };

function newLog() {
  const folder = mkdtempSync(path.join(tmpdir(), 'audit-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return path.join(folder, 'audit.jsonl');
}

const a = link({ n: 1, nested: { x: 1, y: undefined } }, CHAIN_START);
const b = link({ n: 2 }, a.hash);
const c = link({ n: 3 }, b.hash);

test('a chain verifies whatever the order of its keys', async () => {
  const stored = { hash: a.hash, nested: { x: 1 }, prev: a.prev, n: 1 };
  expect(await verifyChain([stored, b, c])).toEqual({ intact: true, entries: 3, head: c.hash });
});

test.each([
  ['an edit', [a, { ...b, n: 9 }, c], 2],
  ['an added field', [a, b, { ...c, more: 1 }], 3],
  ['an edit with a new hash', [a, link({ n: 9 }, a.hash), c], 3],
  ['a removal', [a, c], 2],
  ['a removed start', [b, c], 1],
  ['a swap', [a, c, b], 2],
  ['a repeat', [a, a], 2],
  ['an unreadable entry', [a, undefined, b], 2],
])('%s is found', async (_, entries, position) => {
  expect(await verifyChain(entries)).toMatchObject({ intact: false, position });
});

test('concurrent writers make one private chain, and leave no lock', async () => {
  const log = newLog();
  const script = `import('${import.meta.dirname}/log.ts').then(({ appendEntry }) => {
    for (let n = 0; n < 300; n++) appendEntry('${log}', { ...${JSON.stringify(entry)}, errors: ['x'.repeat(n * 30)] });
  })`;
  const writers = Array.from({ length: 4 }, () => run(join([process.execPath, '--import=tsx', '-e', script])));
  expect((await Promise.all(writers)).map(({ stderr }) => stderr)).toEqual(['', '', '', '']);
  expect(await verifyChain(readEntries(log))).toMatchObject({ intact: true, entries: 1200 });
  expect([readdirSync(path.dirname(log)), statSync(log).mode & 0o777]).toEqual([['audit.jsonl'], 0o600]);
});

test('the lock of a writer that died is passed over', async () => {
  const log = newLog();
  writeFileSync(`${log}.lock-0-0`, '');
  utimesSync(`${log}.lock-0-0`, 1, 1);
  appendEntry(log, entry);
  expect(await verifyChain(readEntries(log))).toMatchObject({ intact: true, entries: 1 });
  expect(readdirSync(path.dirname(log))).toEqual(['audit.jsonl']);
});

test('half a line is reported, and spoils no later entry', async () => {
  const log = newLog();
  appendEntry(log, entry);
  appendFileSync(log, '{"time":');
  appendEntry(log, entry);
  const entries = [];
  for await (const read of readEntries(log)) entries.push(read);
  expect(entries).toMatchObject([entry, undefined, entry]);
  expect(await verifyChain(entries)).toMatchObject({ intact: false, position: 2 });
});
