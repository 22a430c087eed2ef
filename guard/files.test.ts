import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readState } from './agents/home';
import { appendEntry } from './audit/log';
import { readBoundedFile, readTail } from './files';

const folder = mkdtempSync(path.join(tmpdir(), 'files-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Sparse, so it takes no room. */
function hugeFile(name: string) {
  const file = path.join(folder, name);
  writeFileSync(file, '');
  truncateSync(file, 3e9);
  return file;
}

test('a file is read up to its limit, and one that is huge or endless is refused', () => {
  const [small, pipe, device] = ['small', 'pipe', 'device'].map((name) => path.join(folder, name));
  writeFileSync(small, 'żółć');
  execFileSync('mkfifo', [pipe]);
  symlinkSync('/dev/zero', device);
  expect(readBoundedFile(small, 8)).toBe('żółć');
  expect(() => readBoundedFile(small, 7)).toThrow('is over');
  for (const file of [pipe, device]) expect(() => readBoundedFile(file, 8)).toThrow('not a file');
  for (const file of [pipe, device, hugeFile('state.json')]) expect(readState(file)).toBeUndefined();
});

test('the end of a huge log is read, and added to', () => {
  const log = hugeFile('log');
  appendFileSync(log, 'the end\n');
  expect(readTail(log, 4)).toBe('end\n');
  expect(readTail(path.join(folder, 'none'), 4)).toBe('');
  appendEntry(log, { time: 'now', agent: 'claude', decision: 'block', rules: [] });
  expect(readTail(log, 1000)).toMatch(/the end\n\{.*"decision":"block".*\}\n$/);
});
