import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { recordCall } from '../audit/record';
import { compilePolicy, judge } from '../engine';
import { EXAMPLE_WORLD } from '../rules/examples';
import { AGENT_IDS, AGENTS, type AgentId } from '.';

/** Payloads captured from the real CLIs. */
const payloads = (id: AgentId) =>
  readFileSync(new URL(`fixtures/${id}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const events = (id: AgentId): any[] => payloads(id).map((payload) => AGENTS[id].readEvent(payload));
const first = (id: AgentId, kind: string) => events(id).find((event) => event.kind === kind);
const calls = (id: AgentId) => events(id).flatMap((event) => (event.kind === 'call' ? [event.call] : []));
const output = (id: AgentId, kind: string, answer: any) => JSON.parse(AGENTS[id].reply(first(id, kind), answer).stdout);

describe.each(AGENT_IDS)('%s', (id) => {
  const agent = AGENTS[id];

  test('a captured session reads as start, prompt, call and result', () => {
    const [start, prompt, call, result] = events(id);
    expect(start).toEqual({ kind: 'session_start' });
    expect(prompt).toMatchObject({ kind: 'prompt', text: 'go', conversationId: payloads(id)[0].session_id });
    expect(call).toMatchObject({
      kind: 'call',
      call: { tool: 'Bash', input: { command: 'echo hi' }, cwd: '/home/agent/project' },
    });
    expect(result).toMatchObject({ kind: 'result', callId: call.callId, outcome: id === 'codex' ? 'unknown' : 'ok' });
    expect(events(id)[4].callId).not.toBe(call.callId);
    expect(first(id, 'turn_end')).toBeDefined();
  });

  test("MCP tools and sub-agents have Claude Code's names", () => {
    expect(calls(id).map((call) => call.tool)).toContain('mcp__demo__echo');
    expect(calls(id).find((call) => call.tool === 'Agent').input.prompt).toBe('SUBTASK');
    expect(calls(id).some((call) => call.subagent)).toBe(agent.namesSubagents);
  });

  test('a tool with no event name is a call', () => {
    expect(agent.readEvent({ tool_name: 'Bash', tool_input: { command: 'ls' } }, '/project')).toMatchObject({
      kind: 'call',
      call: { tool: 'Bash', cwd: '/project' },
    });
  });

  test.each([[null], [[]], ['text'], [{}], [{ tool_name: 7 }], [{ tool_name: 'Bash', tool_input: 'ls' }]])(
    'refuses %j',
    (payload) => expect(() => agent.readEvent(payload)).toThrow(/hook payload/),
  );

  test('a pass and a grant of a call say nothing', () => {
    for (const kind of ['pass', 'grant'] as const) {
      expect(agent.reply(first(id, 'call'), { kind })).toEqual({ code: 0, stdout: '', stderr: '' });
    }
  });

  test('a block exits 2, never with empty stderr', () => {
    expect(agent.reply(first(id, 'call'), { kind: 'block', reason: 'no' })).toEqual({
      code: 2,
      stdout: id === 'claude' ? agent.reply(first(id, 'call'), { kind: 'deny', reason: 'no' }).stdout : '',
      stderr: 'no',
    });
    expect(agent.reply(first(id, 'call'), { kind: 'block', reason: ' ' }).stderr).toMatch(/^agent-guard/);
  });

  test('a nudge travels on the event that reaches the model', () => {
    expect(output(id, agent.nudgesOn, { kind: 'pass', nudge: 'careful', warning: 'look' })).toMatchObject({
      hookSpecificOutput: { additionalContext: 'careful' },
      systemMessage: 'look',
    });
  });

  test('every result and prompt can carry a nudge, under the name of its own event', () => {
    for (const payload of payloads(id)) {
      const event = agent.readEvent(payload);
      if (event.kind !== 'result' && event.kind !== 'prompt') continue;
      expect(JSON.parse(agent.reply(event, { kind: 'pass', nudge: 'careful' }).stdout)).toEqual({
        hookSpecificOutput: { hookEventName: payload.hook_event_name, additionalContext: 'careful' },
      });
    }
  });
});

test('deny and ask are spelled as each CLI obeys them', () => {
  const deny = { kind: 'deny', reason: 'no' };
  const ask = { kind: 'ask', reason: 'sure?' };
  expect(output('claude', 'call', deny).hookSpecificOutput).toEqual({
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: 'no',
  });
  expect(output('codex', 'call', deny)).toEqual(output('claude', 'call', deny));
  expect(output('gemini', 'call', deny)).toEqual({ decision: 'deny', reason: 'no' });
  expect(output('claude', 'call', ask).hookSpecificOutput.permissionDecision).toBe('ask');
  expect(output('codex', 'call', ask).hookSpecificOutput.permissionDecision).toBe('deny');
  expect(output('gemini', 'call', ask).decision).toBe('ask');
});

test("Claude Code's permission dialog can be answered; the others' only reported", () => {
  const decision = (answer: object) => output('claude', 'permission_request', answer).hookSpecificOutput.decision;
  expect(decision({ kind: 'grant' })).toEqual({ behavior: 'allow' });
  expect(decision({ kind: 'deny', reason: 'no' })).toEqual({ behavior: 'deny', message: 'no' });
  expect(first('codex', 'waiting')).toBeDefined();
  expect(first('gemini', 'waiting')).toBeDefined();
});

test.each(['claude', 'gemini'] as const)('%s reports failed calls alike', (id) => {
  const errors = events(id).flatMap((event) => event.error ?? []);
  expect(errors[0]).toBe("Exit code 2\nls: cannot access '/nonexistent': No such file or directory");
  expect(errors[1]).toMatch(/^File (does not exist|not found)/);
});

test("Gemini CLI's calls are translated, and Codex's patches are not", () => {
  expect(calls('gemini').find((call) => call.tool === 'Edit')).toMatchObject({
    nativeTool: 'replace',
    input: { file_path: '/home/agent/project/a.txt', old_string: 'one', new_string: 'two' },
  });
  expect(calls('codex').find((call) => call.tool === 'apply_patch').input.command).toContain('*** Add File: a.txt');
  const read = (tool_name: string, tool_input: object): any =>
    AGENTS.gemini.readEvent({ tool_name, tool_input, cwd: '/a' });
  expect(read('run_shell_command', { command: 'ls', dir_path: '../b' }).call.cwd).toBe('/b');
  expect(read('web_fetch', { prompt: 'Sum up https://example.com/x please' }).call.input.url).toBe(
    'https://example.com/x',
  );
});

test.each([
  ['codex', { hook_event_name: 'UserPromptSubmit', prompt: 'Generate a title', transcript_path: null }, 'other'],
  ['codex', { hook_event_name: 'PreToolUse', tool_name: 'Bash', transcript_path: null }, 'call'],
  ['codex', { hook_event_name: 'Interrupt' }, 'turn_end'],
  ['claude', { hook_event_name: 'UserPromptSubmit', prompt: '<task-notification>\n<task-id>a' }, 'other'],
  ['claude', { hook_event_name: 'Stop', background_tasks: [{ type: 'subagent' }] }, 'other'],
  ['claude', { hook_event_name: 'Stop', background_tasks: [{ type: 'shell' }] }, 'turn_end'],
  ['claude', { hook_event_name: 'Notification', notification_type: 'idle_prompt' }, 'quiet'],
  ['claude', { hook_event_name: 'StopFailure', last_assistant_message: 'Not logged in' }, 'waiting'],
  ['claude', { hook_event_name: 'PermissionRequest', tool_name: 'AskUserQuestion' }, 'waiting'],
] as const)('%s: %j is %s', (id, payload, kind) => {
  expect(AGENTS[id].readEvent(payload).kind).toBe(kind);
});

test.each(AGENT_IDS)('%s: deeply nested input is still a call to judge', (id) => {
  const nested = JSON.parse(`${'['.repeat(50_000)}${']'.repeat(50_000)}`);
  expect(AGENTS[id].readEvent({ tool_name: 'Bash', tool_input: { command: 'ls', nested } }).kind).toBe('call');
});

test('Claude Code can report a failure as the text of a response', () => {
  const payload = { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_response: 'Error: Exit code 2\nls: no' };
  expect(AGENTS.claude.readEvent(payload)).toMatchObject({ outcome: 'failed', error: 'Exit code 2\nls: no' });
  expect(AGENTS.codex.readEvent(payload)).toMatchObject({ outcome: 'unknown' });
});

test('Codex tells how a patch ended, but not a command', () => {
  const results = events('codex').filter(({ kind }) => kind === 'result');
  const outcomes = (tool: string) =>
    new Set(results.flatMap(({ call, outcome }) => (call.tool === tool ? outcome : [])));
  expect([outcomes('apply_patch'), outcomes('Bash')]).toEqual([new Set(['ok']), new Set(['unknown'])]);
});

test.for([
  [{ command: 'rm -rf ~' }, 'block'],
  [{ command: 'tail -f server.log' }, 'allow'],
  [{ command: 'until curl -s localhost:3000; do sleep 1; done' }, 'allow'],
  [{ ws: { url: 'ws://localhost:3000' } }, 'allow'],
] as const)("Claude Code's Monitor with %j gets %s", ([input, decision]) => {
  const { call }: any = AGENTS.claude.readEvent({ tool_name: 'Monitor', tool_input: input }, EXAMPLE_WORLD.workspace);
  expect(judge(call, compilePolicy({ extends: ['recommended'] }), EXAMPLE_WORLD).decision).toBe(decision);
});

test.for([
  ['Monitor', { ws: { url: 'wss://example.com/feed' } }, { tool: 'WebFetch', field: 'url' }, 'deny'],
  ['NotebookEdit', { notebook_path: 'example.ipynb' }, { tool: 'Edit', field: 'file_path' }, 'deny'],
  ['NotebookEdit', { new_source: 'example()' }, { tool: 'Edit', field: 'new_string' }, 'deny'],
  ['NotebookEdit', { new_source: 'example()' }, { tool: 'NotebookEdit', field: 'new_source' }, 'deny'],
  ['ExitWorktree', { action: 'remove', discard_changes: true }, { tool: 'Read' }, 'ask'],
  ['ExitWorktree', { action: 'remove' }, { tool: 'Read' }, 'allow'],
  ['ExitWorktree', { action: 'keep', discard_changes: true }, { tool: 'Read' }, 'allow'],
] as const)("Claude Code's %s with %j, beside a rule on %j, gets %s", ([tool_name, tool_input, target, decision]) => {
  const { call }: any = AGENTS.claude.readEvent({ tool_name, tool_input }, EXAMPLE_WORLD.workspace);
  const rules = [{ id: 'example', action: 'deny', any: ['example'], ...target }];
  expect(judge(call, compilePolicy({ extends: ['recommended'], rules }), EXAMPLE_WORLD).decision).toBe(decision);
});

test('a Gemini CLI fetch whose prompt holds no address can be recorded', () => {
  const { call }: any = AGENTS.gemini.readEvent({ tool_name: 'web_fetch', tool_input: { prompt: 'Read example.com' } });
  expect(recordCall(call, [])).toMatchObject({ tool: 'WebFetch', summary: 'Read example.com' });
});

test('with no id from the CLI, calls share one only if they are the same', () => {
  const idOf = (input: object) => (AGENTS.gemini.readEvent({ tool_name: 'a', tool_input: input }) as any).callId;
  expect(idOf({ a: 'x', b: [1] })).toBe(idOf({ b: [1], a: 'x' }));
  const inputs = [{ a: '1' }, { a: 1 }, { b: '1' }, { a: '1', b: '' }, { a: '', b: '1' }];
  expect(new Set(inputs.map(idOf)).size).toBe(inputs.length);
});
