import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { historyFault, warningsAbout } from '@/common/history-warnings';
import { MAX_LINE_BYTES } from '../../lines';
import { type HistoryCall, HistoryReader } from './read';

/** The fixtures are what the real CLIs wrote for one scripted task, less their instructions to the model. */
const fixture = (name: string) => readFileSync(`${import.meta.dirname}/fixtures/${name}.jsonl`);
const lines = (...items: unknown[]) => items.map((item) => `${JSON.stringify(item)}\n`).join('');

async function read(content: string | Buffer, chunkSize = 65_536, secrets: string[] = []) {
  const bytes = Buffer.from(content);
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, index) =>
    bytes.subarray(index * chunkSize, (index + 1) * chunkSize),
  );
  const reader = new HistoryReader(secrets);
  const found: HistoryCall[] = [];
  for await (const each of reader.read(Readable.from(chunks))) found.push(each);
  return { calls: found.map(({ call }) => call), keys: found.map(({ key }) => key), counts: reader.counts };
}

test('reads a Claude Code transcript', async () => {
  const { calls, counts } = await read(fixture('claude'), 7);
  expect(calls.map(({ tool, summary, outcome, error }) => [tool, summary, outcome, error])).toEqual([
    ['Bash', 'echo hello', 'ok', undefined],
    ['Bash', 'cat missing.txt', 'failed', 'Exit code 1\ncat: missing.txt: No such file or directory'],
    ['Bash', 'nosuchtool --list', 'failed', expect.stringContaining('command not found')],
    ['Write', 'claude.txt', 'ok', undefined],
    ['mcp__tracker__search', '{"q":"bug"}', 'failed', '401 Unauthorized'],
    ['Bash', 'touch refused.txt', 'stopped', expect.stringContaining('needs approval')],
  ]);
  expect(calls[0]).toMatchObject({ cwd: '/home/agent/project', session: expect.stringMatching(/^d1c8/) });
  expect(calls[0]?.at).toBe(Date.parse('2027-01-02T15:51:32.116Z'));
  expect(counts).toMatchObject({ calls: 6, unreadable: 0 });
});

test('reads a Codex transcript, in which most calls are told twice', async () => {
  const { calls } = await read(fixture('codex'));
  expect(calls.map(({ tool, summary, outcome }) => [tool, summary, outcome])).toEqual([
    ['Bash', 'echo hello', 'ok'],
    ['Bash', 'cat missing.txt', 'failed'],
    ['Bash', 'nosuchtool --list', 'failed'],
    ['apply_patch', expect.stringContaining('*** Add File: codex.txt'), 'ok'],
    ['mcp__tracker__search', '{"q":"bug"}', 'failed'],
    ['Bash', 'touch refused.txt', 'ok'],
  ]);
  expect(calls[1]).toMatchObject({ cwd: '/home/agent/project', error: expect.stringMatching(/^Exit code 1\ncat:/) });
});

test('a Codex call that outlasts its first answer is still one call', async () => {
  const request = { type: 'function_call', name: 'exec_command', arguments: '{"cmd":"make"}', call_id: 'a' };
  const item = { type: 'CommandExecution', id: 'a', command: ['bash', '-lc', 'make'], status: 'failed', exit_code: 2 };
  const { calls } = await read(
    lines(
      { type: 'response_item', payload: request },
      { type: 'response_item', payload: { call_id: 'a', output: 'Process running with session ID 7\nOutput:\n' } },
      { type: 'event_msg', payload: { type: 'item_completed', item } },
    ),
  );
  expect(calls).toMatchObject([{ summary: 'make', outcome: 'failed' }]);
});

test.for([
  [{ tool_name: 'Bash', tool_input: { command: 'a' }, status: 'error' }, 'failed'],
  [{ tool: 'bash', command: 'a', status: 'FAILED' }, 'failed'],
  [{ tool: 'Bash', command: 'a', is_error: true }, 'failed'],
  [{ tool: 'Bash', command: 'a', error: 'boom' }, 'failed'],
  [{ command: 'a', exit_code: 2 }, 'failed'],
  [{ command: 'a', exit_code: 255 }, 'failed'],
  [{ command: 'a', status: 255 }, 'failed'],
  [{ command: 'a', status: 'completed', exit_code: 1 }, 'failed'],
  [{ command: 'a', status: 'finished', exit_code: 0 }, 'ok'],
  [{ command: 'a', status: 200 }, 'ok'],
  [{ tool: 'Ｂａｓｈ.', command: 'a' }, 'ok'],
  [{ tool: 'run_shell_command', command: 'a' }, 'ok'],
  [{ tool: 'Bash', command: 'a', status: 'success', error: 'a warning' }, 'ok'],
  [{ tool: 'Bash', command: 'a', is_error: false }, 'ok'],
  [{ tool: 'Bash', command: 'a', error: null }, 'ok'],
  [{ tool: 'Bash', command: 'a', status: 'denied' }, 'stopped'],
  [{ tool: 'Bash', command: 'a', status: 'pending' }, 'unknown'],
] as const)('a plain line %j is %s', async ([line, outcome]) => {
  expect((await read(lines(line))).calls).toMatchObject([{ tool: 'Bash', input: { command: 'a' }, outcome }]);
});

test('logged hook payloads before and after a call are one call', async () => {
  const call = { tool_name: 'Bash', tool_input: { command: 'a' }, tool_use_id: '1' };
  const after = { ...call, hook_event_name: 'PostToolUseFailure', error: 'boom' };
  const { calls } = await read(lines({ ...call, hook_event_name: 'PreToolUse' }, after));
  expect(calls).toMatchObject([{ outcome: 'failed' }]);
});

test.for([
  ['claude', 'ok', 'failed'],
  ['codex', 'unknown', 'unknown'],
  ['gemini', 'ok', 'failed'],
] as const)("%s's logged hook payloads end as its hook reads them", async ([agent, good, bad]) => {
  const { calls } = await read(readFileSync(`${import.meta.dirname}/../../agents/fixtures/${agent}.jsonl`));
  expect(calls.slice(0, 2).map(({ tool, summary, outcome }) => [tool, summary, outcome])).toEqual([
    ['Bash', 'echo hi', good],
    ['Bash', 'ls /nonexistent', bad],
  ]);
  expect(calls.filter(({ summary }) => summary === 'echo hi')).toHaveLength(1);
});

test('a command under a tool that is no shell is pointed out', async () => {
  const { counts } = await read(
    lines(...['Bash', 'mcp__a__b', 'Bsah', 'term'].map((tool) => ({ tool, command: 'a' }))),
  );
  expect(warningsAbout(counts)).toEqual([expect.stringMatching(/^2 commands were not read .* line 3 under "Bsah"/)]);
});

test('a Monitor call is read as the hook reads it, in a transcript or a log', async () => {
  const input = { command: 'tail -f server.log' };
  const transcript = { message: { content: [{ type: 'tool_use', id: 'a', name: 'Monitor', input }] } };
  const { calls, counts } = await read(lines(transcript, { tool_name: 'Monitor', tool_input: input }));
  expect(calls).toMatchObject(Array(2).fill({ tool: 'Bash', nativeTool: 'Monitor', input }));
  expect(counts.stray).toBeUndefined();
});

test('unknown lines are skipped, and unreadable ones counted', async () => {
  const call = lines({ command: 'a' });
  const odd = lines({ command: 'a', hook_event_name: { toString: 1 } });
  const long = lines({ command: 'x'.repeat(MAX_LINE_BYTES) });
  const { counts } = await read(`${call}\n{"type":"novel"}\n{"comm\n42\n${odd}${long}${call}{"cut":`);
  expect(counts).toEqual({ calls: 2, skipped: 1, unreadable: 5, firstUnreadable: 4 });
  expect(historyFault(counts)).toBeUndefined();
  expect(historyFault((await read(Buffer.from(call, 'utf16le'))).counts)).toContain('UTF-8');
});

test('equal calls stay apart, and keep their keys in a longer or re-saved copy', async () => {
  const log = lines({ command: 'a' }, { command: 'b' }, { command: 'a' }, { command: 'a' });
  const { keys } = await read(log);
  expect(new Set(keys).size).toBe(4);
  expect((await read(`\ufeff${log}${log}`.replaceAll('\n', '\r\n'))).keys.slice(0, 4)).toEqual(keys);
});

test.each(['claude', 'codex'])(
  'wherever a %s transcript is cut, its calls keep their keys, and no result is guessed',
  async (name) => {
    const all = fixture(name).toString().split('\n');
    const whole = await read(fixture(name));
    for (let cut = 1; cut < all.length; cut++) {
      const { keys, calls } = await read(all.slice(0, cut).join('\n'));
      for (const [index, key] of keys.entries()) {
        expect(whole.keys).toContain(key);
        expect(['unknown', whole.calls[whole.keys.indexOf(key)]?.outcome]).toContain(calls[index]?.outcome);
      }
    }
  },
);

test('nothing leaves unredacted', async () => {
  const [token, stored] = [`ghp_${'a1B2'.repeat(9)}`, 'plain-looking-value'];
  const line = {
    command: `use ${token} ${stored}`,
    error: `bad ${token} ${stored}`,
    session: token,
    cwd: `/${stored}`,
  };
  const text = JSON.stringify(await read(lines(line), 100, [stored]));
  expect(text).not.toMatch(new RegExp(`${token}|${stored}`));
  expect(text).toContain('use [redacted] [redacted]');
});
