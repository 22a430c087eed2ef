import { expect, test } from 'vitest';
import { LADDER, sandbox } from './testing/sandbox';

test('check reports on every file, and exits 1 on a fault', async (context) => {
  const { cli, write } = sandbox(context);
  write('good.json', { extends: ['recommended'], rules: [{ id: 'a', any: ['x'], examples: { should_fire: ['x'] } }] });
  write('bad.json', { rules: [{ id: 'a', any: ['x'], examples: { should_fire: ['y'] } }] });
  expect(await cli(['check', 'good.json'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^✓ good.json: \d+ rules, 1 example passing\n$/),
  });
  const { code, stdout } = await cli(['check', 'bad.json', 'none.json', 'good.json']);
  expect([code, ...stdout.split('\n').slice(0, 3)]).toEqual([
    1,
    '✗ bad.json: 1 fault',
    '  rules.0.examples.should_fire.0 (a): The rule does not fire on: y',
    '✗ none.json: no such file or directory',
  ]);
});

test('explain says what would happen and why, and logs nothing', async (context) => {
  const { cli, entries, home } = sandbox(context);
  const { stdout } = await cli(['explain', 'ls && rm -rf ~/Documents']);
  for (const words of ['Would run\n  ls\n', `delete ${home}/Documents and all below it`, 'Why: ', 'Decision: block']) {
    expect(stdout).toContain(words);
  }
  expect((await cli(['explain', "git commit -m 'rm -rf ~'"])).stdout).toMatch(/ -m "rm -rf ~"\n+Decision: allow/);
  expect(entries()).toEqual([]);
});

test('replay gives one line for each payload, and logs nothing', async (context) => {
  const { cli, write, entries } = sandbox(context);
  const line = (command: string) =>
    JSON.stringify({ tool_name: 'Bash', tool_input: { command }, cwd: '/no/such/folder' });
  write('rules.json', LADDER);
  write(
    'calls.jsonl',
    `\uFEFF${[line('ls'), line('monitor'), '', '{oops', line('nudge'), line('nudge'), line('block')].join('\r\n')}`,
  );
  const { code, stdout, stderr } = await cli(['replay', 'calls.jsonl', '--json'], {
    env: { AGENT_GUARD_RULES: 'rules.json' },
  });
  expect(
    stdout
      .trim()
      .split('\n')
      .map((text) => JSON.parse(text)),
  ).toEqual([
    { decision: 'allow', fired: [] },
    { decision: 'allow', fired: ['monitor-rule'] },
    { decision: 'allow', fired: [], error: 'the hook payload is not JSON' },
    { decision: 'nudge', fired: ['nudge-rule'] },
    { decision: 'nudge', fired: ['nudge-rule'] },
    { decision: 'block', fired: ['block-rule'] },
  ]);
  expect([code, stderr, entries()]).toEqual([0, 'agent-guard: line 4: the hook payload is not JSON\n', []]);
  expect((await cli(['replay', '-', '--rules', 'rules.json'], { input: line('deny it') })).stdout).toBe(
    'line 1: deny (deny-rule) deny it\n1 payload: 0 allow, 0 nudge, 0 ask, 1 deny, 0 block\n',
  );
});

test('replay points out the payloads that would pass only because they were misread', async (context) => {
  const input = [
    { hook_event_name: 'BeforeTool', tool_name: 'run_shell_command', tool_input: { command: 'ls' } },
    { tool_name: 'bash', tool_input: { command: 'ls' } },
    { tool_name: 'Bash', command: 'ls' },
    { hook_event_name: 'SessionEnd' },
  ].map((payload) => JSON.stringify(payload));
  const { stdout, stderr } = await sandbox(context).cli(['replay', '-'], { input: input.join('\n') });
  expect(stdout).toBe('4 payloads: 3 allow, 0 nudge, 0 ask, 0 deny, 0 block, 1 not read\n');
  expect(stderr).toMatch(/^.*line 1: .*--agent gemini\n.*line 2: .*"bash".*\n.*line 3: tool_input.command.*\n$/);
});

test('audit shows the last verdicts as plain text, and finds a changed one', async (context) => {
  const { cli, write, read, payload, log } = sandbox(context);
  write('rules.json', LADDER);
  for (const command of ['deny one', 'deny two', 'block \u001b[2J\nthree']) {
    await cli(['hook'], { input: payload(command), env: { AGENT_GUARD_RULES: 'rules.json' } });
  }
  expect((await cli(['audit', 'tail', '-n', '2'])).stdout.replace(/^\S+ +/gm, '')).toBe(
    'deny     deny-rule  Bash: deny two\nblock    block-rule  Bash: block \\u{1b}[2J\\nthree\n',
  );
  write(log, read(log).replace('deny two', 'deny 2'));
  expect(await cli(['audit', 'verify'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('broken at entry 2'),
  });
});

test.for([
  ['replay none.jsonl', 'no such file'],
  ['replay .', 'directory'],
  ['explain ls --rules none.json', 'none.json'],
  ['install none', 'no such file'],
  ['install --agent none', 'claude, codex, gemini'],
  ['audit verify none', 'no such file'],
  ['audit tail -n x', 'whole number'],
  ['instal', 'Did you mean install'],
] as const)('%s fails in words', async ([args, words], context) => {
  const { code, stderr } = await sandbox(context).cli(args.split(' '));
  expect([code, stderr]).toEqual([1, expect.stringContaining(words)]);
  expect(stderr).not.toMatch(/^\s+at /m);
});
