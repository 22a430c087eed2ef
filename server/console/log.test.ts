import { expect, test } from 'vitest';
import { createLog } from './log';

test('a log line is JSON and holds no secret', () => {
  const lines = [];
  const error = new Error('could not fetch https://ci:hunter2hunter2@git.example.com/app.git');
  createLog({ write: (line) => lines.push(line) }).error(
    { err: error, input: { password: 'correct horse' } },
    'failed',
  );
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { level: 'error', msg: 'failed', err: { message: expect.stringContaining('git.example.com') } },
  ]);
  expect(lines.join()).not.toMatch(/hunter2|correct horse/);
});
