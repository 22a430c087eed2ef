import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { AGENTS, type AgentId } from '@/guard/agents';
import { HookLiveness } from './hook-liveness';
import { Pause } from './pause';
import { TranscriptTail } from './transcript-tail';

const workspace = '/work/demo';
let home: string;
beforeEach(() => {
  home = mkdtempSync(path.join(tmpdir(), 'agent-home-'));
  mkdirSync(path.join(home, '.gemini'));
  appendFileSync(path.join(home, '.gemini/projects.json'), JSON.stringify({ projects: { [workspace]: 'demo' } }));
  vi.useFakeTimers({ toFake: ['Date'] });
});
afterEach(() => {
  vi.useRealTimers();
  rmSync(home, { recursive: true });
});

/** A session whose hook has reported its start. An hour passes before each thing that follows. */
function start(agent: AgentId) {
  const launch: any = { home, workspace };
  const { transcripts } = AGENTS[agent].supervised;
  const tail = new TranscriptTail(transcripts, launch);
  const signalAgent = vi.fn();
  const liveness = new HookLiveness({
    reporter: { report() {} },
    recorder: { call: (call) => ({ ...call, summary: '' }) },
    pause: new Pause({ setPaused() {} }, signalAgent),
  });
  liveness.heard({ kind: 'session_start' });
  const folder = transcripts.folders(launch)[0]!;
  mkdirSync(folder, { recursive: true });
  const append = (text: string) => appendFileSync(path.join(folder, 'a.jsonl'), text);
  append('');
  return {
    append,
    async write(...lines: object[]) {
      await tail.read();
      vi.advanceTimersByTime(3_600_000);
      for (const line of lines) append(`${JSON.stringify({ timestamp: new Date(), ...line })}\n`);
      liveness.check(await tail.read());
    },
    hear: (event: any) => liveness.heard(event),
    signals: () => signalAgent.mock.calls.flat(),
  };
}

const claude = (name: string, result: object = {}, more: object = {}) =>
  [
    { type: 'tool_use', id: 'a', name },
    { type: 'tool_result', tool_use_id: 'a', ...result },
  ].map((block) => ({ entrypoint: 'cli', message: { content: [block] }, ...more }));
const codex = (item: object = {}, cwd = workspace) => [
  { type: 'turn_context', payload: { cwd } },
  {
    type: 'event_msg',
    payload: { type: 'item_completed', item: { type: 'CommandExecution', id: 'a', status: 'completed', ...item } },
  },
];
const gemini = (status = 'success') => [
  { type: 'gemini', id: 'm' },
  ...['executing', status].map((status) => ({
    type: 'gemini',
    id: 'm',
    toolCalls: [{ id: 'a', name: 'run_shell_command', status }],
  })),
];

test.each([
  ['claude', claude('Bash')],
  ['claude', claude('Bash', { is_error: true, content: 'Exit code 1' })],
  ['codex', codex()],
  ['gemini', gemini()],
] as const)('%s is paused by a call that ran unreported, until its hook speaks', async (agent, lines) => {
  const session = start(agent);
  session.append(`${'x'.repeat(3_000_000)}\nnot JSON\n`);
  await session.write(...lines);
  expect(session.signals()).toEqual(['SIGSTOP']);
  session.hear({ kind: 'other' });
  expect(session.signals()).toEqual(['SIGSTOP', 'SIGCONT']);
});

test.each([
  ['a call that failed before its hook', 'claude', claude('Edit', { is_error: true, content: 'String not found' })],
  ["one of the CLI's own tools", 'claude', claude('ToolSearch')],
  ['a second, headless CLI', 'claude', claude('Bash', {}, { entrypoint: 'sdk-cli' })],
  ["an earlier run's call", 'claude', claude('Bash', {}, { timestamp: '2020-01-01' })],
  ["a person's own command", 'codex', codex({ source: 'user_shell' })],
  ["another session's call", 'codex', codex({}, '/work/other')],
  ['a long thought', 'codex', [codex()[0]!, { type: 'response_item', payload: { role: 'assistant' } }]],
  ['a call that did not run', 'gemini', gemini('error')],
  ['a copy of history', 'gemini', gemini().slice(1)],
] as const)('%s pauses nothing', async (_, agent, lines) => {
  const session = start(agent);
  await session.write(...lines);
  expect(session.signals()).toEqual([]);
});

test('a long call that the hook reported pauses nothing when it ends', async () => {
  const session = start('codex');
  session.hear({ kind: 'call', callId: 'a' });
  await session.write(...codex());
  expect(session.signals()).toEqual([]);
});
