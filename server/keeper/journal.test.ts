import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { Journal } from './journal';

const folder = mkdtempSync(path.join(tmpdir(), 'agent-guard-journal-'));
const file = path.join(folder, 'journal');
afterAll(() => rmSync(folder, { recursive: true }));

const add = (journal, text, routine = true) => journal.append({ type: 'prompt', text }, { at: 1, routine });
const parse = (lines) =>
  lines
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

function take(journal) {
  const { lines, stored } = journal.nextBatch();
  stored();
  return parse(lines);
}

function drain(journal) {
  const entries = [];
  while (!journal.isEmpty) entries.push(...take(journal));
  return entries;
}

test('every report comes out once and in order, however appends and batches mix', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constant('é\n'.repeat(100_000)));
  fc.assert(
    fc.property(fc.array(fc.option(text, { nil: undefined }), { maxLength: 20 }), (steps) => {
      const journal = new Journal(file);
      const out = [];
      for (const step of steps) {
        if (step === undefined) out.push(...take(journal));
        else add(journal, step);
      }
      out.push(...drain(journal));
      const texts = steps.filter((step) => step !== undefined);
      expect(out.map(({ seq, report }) => [seq, report.text])).toEqual(texts.map((step, index) => [index + 1, step]));
      expect(statSync(file).size).toBe(0);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('a batch that was not stored is offered again, and stays in the file', () => {
  const journal = new Journal(file);
  add(journal, 'one');
  expect(journal.nextBatch().lines).toBe(journal.nextBatch().lines);
  expect(parse(readFileSync(file, 'utf8'))).toMatchObject([{ seq: 1, report: { text: 'one' } }]);
});

test('a flood is cut off and counted, and leaves room for what matters', () => {
  const journal = new Journal(file, { fileBytes: 10_000 });
  for (let count = 0; count < 1000; count++) add(journal, 'routine');
  add(journal, 'a block', false);
  expect(statSync(file).size).toBeLessThan(11_000);
  const reports = drain(journal).map(({ report }) => report);
  const kept = reports.filter(({ text }) => text === 'routine').length;
  expect(reports.slice(kept)).toMatchObject([
    { text: 'a block' },
    { message: expect.stringContaining(`${1000 - kept} events`) },
  ]);
});

test('nothing is lost while the disk is full', () => {
  const disk = mkdtempSync(path.join(folder, 'disk-'));
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=64k', 'tmpfs', disk]);
  try {
    const journal = new Journal(path.join(disk, 'journal'));
    writeFileSync(path.join(disk, 'filler'), Buffer.alloc(56 * 1024));
    const texts = Array.from({ length: 400 }, (_, index) => `report ${index} ${'x'.repeat(100)}`);
    for (const text of texts.slice(0, 300)) add(journal, text);
    rmSync(path.join(disk, 'filler'));
    for (const text of texts.slice(300)) add(journal, text);
    expect(drain(journal).map(({ report }) => report.text)).toEqual(texts);
  } finally {
    execFileSync('umount', ['--lazy', disk]);
  }
});

test('a flood that the console keeps up with is cut off too, until it has paused', () => {
  const journal = new Journal(file, { burstBytes: 10_000, bytesPerMinute: 1000 });
  const storedOf = (count, at) =>
    Array.from({ length: count }, () => {
      journal.append({ type: 'prompt', text: 'x'.repeat(950) }, { at, routine: true });
      return drain(journal);
    })
      .flat()
      .filter(({ report }) => report.type === 'prompt').length;
  expect(storedOf(100, 0)).toBe(10);
  expect(storedOf(100, 5 * 60_000)).toBe(5);
  journal.append({ type: 'ended' } as any, { at: 5 * 60_000, routine: false });
  expect(drain(journal).at(-1).report.type).toBe('ended');
});

test('a report too large to send is counted, and holds up no other', () => {
  const journal = new Journal(file);
  add(journal, 'x'.repeat(9_000_000));
  add(journal, 'next');
  expect(drain(journal).map(({ report }) => report)).toMatchObject([
    { text: 'next' },
    { type: 'guard_error', message: expect.stringContaining('1 events') },
  ]);
});
