import { describe, expect, type TestContext, test } from 'vitest';
import { LADDER, sandbox } from './testing/sandbox';

const SILENCE = { code: 0, stdout: '', stderr: '' };
const saying = (words: string) => ({ code: 0, stdout: expect.stringContaining(words), stderr: '' });
const warning = (words: string) => saying(`{"systemMessage":"agent-guard: ${words}`);

describe.each(['one-shot', 'resident'])('the %s hook', (kind) => {
  async function setUp(context: TestContext, agent: 'claude' | 'codex' | 'gemini' = 'claude') {
    const box = sandbox(context);
    box.write('rules.json', LADDER);
    if (kind === 'resident') {
      await box.cli(['install', '--agent', agent]);
      await box.shell(box.wired(agent), { input: box.payload('ls') });
      await expect
        .poll(async () => (await box.cli(['doctor'])).stdout, { timeout: 30_000 })
        .toMatch(/call in \d+ ms\./);
    }
    const send = (input: string, env: Record<string, string> = {}, neverClose = false) => {
      const options = { input, neverClose, env: { AGENT_GUARD_RULES: 'rules.json', ...env } };
      return kind === 'resident' ? box.shell(box.wired(agent), options) : box.cli(['hook', '--agent', agent], options);
    };
    return { ...box, send, call: (command: string, env?: Record<string, string>) => send(box.payload(command), env) };
  }

  test('answers each action in its own way, and logs what fired', async (context) => {
    const { call, entries, cli } = await setUp(context);
    expect(await call('ls')).toEqual(SILENCE);
    expect(await call('monitor --password=hunter22')).toEqual(SILENCE);
    expect(await call('nudge')).toEqual(saying('"additionalContext":"agent-guard (nudge-rule): Advice on nudge."'));
    expect(await call('ask')).toEqual(saying('"permissionDecision":"ask"'));
    expect(await call('deny')).toEqual(saying('"permissionDecision":"deny"'));
    expect(await call('block')).toEqual({
      code: 2,
      stdout: expect.stringContaining('"permissionDecisionReason":"agent-guard blocked this call (block-rule)'),
      stderr: 'agent-guard blocked this call (block-rule): Advice on block.',
    });
    expect(entries().map(({ decision }) => decision)).toEqual(['allow', 'nudge', 'ask', 'deny', 'block']);
    expect(entries()[0]).toMatchObject({
      rules: [{ id: 'monitor-rule', action: 'monitor' }],
      preview: 'monitor --password=[redacted]',
      inputHash: expect.stringMatching(/^[\da-f]{64}$/),
    });
    expect(await cli(['audit', 'verify'])).toEqual(saying('intact, 5 entries'));
  });

  test('saves a checkpoint before each call, which `undo` brings back', async (context) => {
    const { call, cli, read, shell, write } = await setUp(context);
    write('notes/plan.md', 'The plan.');
    expect(await call('./clean.sh')).toEqual(SILENCE);
    await shell('rm -r notes .git');
    expect(await call('touch later')).toEqual(SILENCE);
    write('later', 'Later work.');
    const [, checkpoint] = /^(\w+) .*Before: \.\/clean\.sh$/m.exec((await cli(['checkpoints'])).stdout)!;
    expect(await cli(['undo', checkpoint!, '--', 'notes'])).toEqual(saying('1 file changed: notes/plan.md.'));
    expect([read('notes/plan.md'), read('later')]).toEqual(['The plan.', 'Later work.']);
    expect(await cli(['undo', checkpoint!])).toEqual(saying("1 file changed: later. Git's commits"));
    expect(await cli(['undo'])).toEqual(saying('1 file changed: later.'));
    expect(read('later')).toBe('Later work.');
    expect(await cli(['undo', 'later'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no checkpoint later'),
    });
  });

  test("follows the caller's variables, and edits to the rules", async (context) => {
    const { call, entries, read, write } = await setUp(context);
    expect(await call('block', { AGENT_GUARD_DRYRUN: '1' })).toEqual(SILENCE);
    expect(await call('nudge', { AGENT_GUARD_NUDGE_AS_BLOCK: '1', AGENT_GUARD_AUDIT: 'logs/own' })).toMatchObject({
      code: 2,
    });
    expect(entries()).toMatchObject([{ decision: 'block', dryRun: true }]);
    expect(JSON.parse(read('logs/own'))).toMatchObject({ decision: 'block' });
    expect(await call('rm -rf ~')).toEqual(SILENCE);
    expect(await call('rm -rf ~', { AGENT_GUARD_RULES: '' })).toMatchObject({ code: 2 });
    write('rules.json', { rules: [{ id: 'new', action: 'block', any: ['^ls'] }] });
    expect([await call('ls'), await call('block')]).toMatchObject([{ code: 2 }, SILENCE]);
  });

  test('gives a nudge once in a session, and logs it each time', async (context) => {
    const { send, payload, entries } = await setUp(context);
    const replies = [];
    for (const session_id of ['a', 'a', '../b']) replies.push(await send(payload('nudge', { session_id })));
    expect(replies).toEqual([saying('Advice'), SILENCE, saying('Advice')]);
    expect(entries().map(({ session }) => session)).toEqual(['a', 'a', '../b']);
  });

  test("gives Gemini CLI its nudge with the call's result", async (context) => {
    const { send, payload } = await setUp(context, 'gemini');
    const event = (name: string) =>
      payload('nudge', { session_id: 'a', hook_event_name: name, tool_name: 'run_shell_command' });
    expect([await send(event('BeforeTool')), await send(event('AfterTool'))]).toEqual([
      SILENCE,
      saying('Advice on nudge.'),
    ]);
  });

  test('refuses what Codex cannot ask about', async (context) => {
    const { call } = await setUp(context, 'codex');
    expect(await call('ask')).toEqual(saying('"permissionDecision":"deny"'));
  });

  test('warns and lets the call run on input that it cannot read', async (context) => {
    const { send, entries, read, log } = await setUp(context);
    const inputs = ['', '{"secret": hunter22', '[]', 'null', '{"tool_name":"Bash","tool_input":"ls"}'];
    for (const input of inputs) expect(await send(input)).toEqual(warning('This call was not checked'));
    expect(await send('{', {}, true)).toEqual(warning('This call was not checked'));
    expect(entries().filter(({ errors }) => errors)).toHaveLength(inputs.length + 1);
    expect(read(log)).not.toContain('hunter22');
  });

  test('judges a whole payload whose input is never closed', async (context) => {
    const { send, payload } = await setUp(context);
    expect(await send(payload('block'), {}, true)).toMatchObject({ code: 2 });
  });

  test('warns of a missing or broken rules file, and keeps the rules that are sound', async (context) => {
    const { call, write, entries } = await setUp(context);
    expect(await call('block', { AGENT_GUARD_RULES: '/none' })).toEqual(
      warning('No rule applies. /none: no such file or directory"'),
    );
    write('rules.json', '{\n"rules": [}');
    expect(await call('block')).toEqual(saying('line 2'));
    write('rules.json', { rules: [{ id: 'broken', any: ['('] }, { id: 'slow', any: ['(a+)+$'] }, ...LADDER.rules] });
    expect(await call('ls')).toEqual(warning('Fault in rule broken'));
    expect(await call(`block ${'a'.repeat(60)}!`)).toMatchObject({ code: 2 });
    expect(entries().map(({ errors }) => errors.length)).toEqual([1, 1, 1, 2]);
  });

  test('keeps its verdict when the log cannot be written', async (context) => {
    const { call } = await setUp(context);
    for (const AGENT_GUARD_AUDIT of ['/dev/full', 'rules.json/log']) {
      expect(await call('block', { AGENT_GUARD_AUDIT })).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('audit log'),
      });
      expect(await call('monitor', { AGENT_GUARD_AUDIT })).toEqual(warning('The audit log'));
    }
  });

  test('passes a 5 MB file, and refuses a payload past the limit', async (context) => {
    const { send, payload, project } = await setUp(context);
    const writing = (bytes: number) =>
      payload('', {
        tool_name: 'Write',
        tool_input: { file_path: `${project}/a.txt`, content: 'text\n'.repeat(bytes / 5) },
      });
    expect(await send(writing(5_000_000), { AGENT_GUARD_RULES: '' })).toEqual(SILENCE);
    expect(await send(writing(40_000_000))).toMatchObject({ code: 2, stderr: expect.stringContaining('32 MB') });
  });

  test('logs a verdict on input of any depth', async (context) => {
    const { send, payload, entries } = await setUp(context);
    const deep = payload('block', { tool_use_id: '1' }).replace(
      '"command"',
      `"deep":${'['.repeat(50_000)}${']'.repeat(50_000)},"command"`,
    );
    expect(await send(deep)).toMatchObject({ code: 2 });
    expect(entries()).toMatchObject([{ decision: 'block', preview: 'block' }]);
  });
});
