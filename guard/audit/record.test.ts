import { expect, test } from 'vitest';
import { KEPT, recordCall } from './record';

test('input of any depth is recorded, cut to size', () => {
  const deep = JSON.parse(`${'['.repeat(50_000)}${']'.repeat(50_000)}`);
  const record = recordCall({ tool: 'Bash', input: { command: 'ls', deep }, cwd: '/' }, []);
  expect(record).toMatchObject({ summary: 'ls', truncated: true, input: { deep: expect.stringMatching(/^\[+/) } });
});

test('a cut leaves no half of a character', () => {
  const { summary } = recordCall({ tool: 'Bash', input: { command: '😀'.repeat(KEPT.summary) }, cwd: '/' }, []);
  expect([summary.length, summary.isWellFormed()]).toEqual([KEPT.summary, true]);
});
