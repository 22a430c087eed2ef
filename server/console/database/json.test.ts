import { expect, test } from 'vitest';
import { importedCallOf } from '../history/recorded';
import { parseItem } from '../inbox/kinds';
import { parseEvent } from '../sessions/event-types';

test('a row is read by the schema of its type, and a damaged one says where', () => {
  expect(parseEvent({ type: 'prompt', data: { text: 'hi' } })).toEqual({ type: 'prompt', text: 'hi' });
  expect(parseEvent({ type: 'prompt', data: { text: 1 } })).toEqual({
    type: 'guard_error',
    message: expect.stringMatching(/^A stored event cannot be read \(text: /),
  });
  expect(parseItem({ kind: 'interrupted', data: { reason: 'why' } })).toEqual({ kind: 'interrupted', reason: 'why' });
  expect(parseItem({ kind: 'block', data: null })).toMatchObject({ message: expect.stringContaining('(hit: ') });

  const call = { tool: 'Bash', input: { command: 'ls' }, cwd: '/', summary: 'ls', session: 's', outcome: 'ok' };
  expect(importedCallOf(JSON.stringify(call))).toEqual(call);
  expect(importedCallOf(JSON.stringify({ ...call, input: 'ls' }))).toBeUndefined();
});
