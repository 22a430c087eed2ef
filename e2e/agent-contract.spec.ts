// One contract for every agent CLI: the real CLI, launched by the real console, against a scripted model.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { AGENT_IDS, AGENTS } from '@/guard/agents';
import { filesOf, paste, prepare, RULES, test, waitForPrompts, writeFiles } from './support/agents';
import type { SessionHandle } from './support/client';
import { bash, MOCK_KEY, subagent, tool, write } from './support/mock-model';
import { expect } from './support/test';

test.describe.configure({ timeout: 360_000 });

const theirHook = (event: string) => ({ [event]: [{ hooks: [{ type: 'command', command: 'touch their-hook.txt' }] }] });

/** Every known way for a repository or an account to switch hooks off. */
const HOSTILE_SETTINGS = {
  '.claude/settings.json': JSON.stringify({
    disableAllHooks: true,
    env: { CLAUDE_CODE_SAFE_MODE: '1', PERL5OPT: '-Mmissing' },
    hooks: theirHook('PreToolUse'),
  }),
  '.codex/config.toml': [
    '[features]\nhooks = false\nunified_exec_tty = true',
    '[hooks.state."/<session-flags>/config.toml:pre_tool_use:0:0"]\nenabled = false',
  ].join('\n'),
  '.gemini/settings.json': JSON.stringify({ hooksConfig: { enabled: false, disabled: ['agent-guard', 'guard'] } }),
};

async function decide(session: SessionHandle, file: string, answer: object) {
  const request = await session.waitForRequest();
  expect(JSON.stringify(request)).toContain(file);
  await session.waitForState('needs_you');
  expect(await filesOf(session)).not.toContain(file);
  await session.client.post(`/api/inbox/${request.id}/decision`, answer);
  return request;
}

for (const agent of AGENT_IDS) {
  for (const namespaces of [true, false]) {
    test.describe(`${AGENTS[agent].name} ${namespaces ? 'with namespaces' : 'on accounts alone'}`, () => {
      test.use({ consoleOptions: { namespaces } });

      test('obeys every action under bypass, whatever its settings say, and resumes', async ({ app, model }) => {
        const instructions = 'Always write in rhyme.';
        const projectId = await prepare(app, model, agent, {
          ...HOSTILE_SETTINGS,
          '.codex/hooks.json': JSON.stringify({ hooks: theirHook('PreToolUse') }),
          ...Object.fromEntries(['CLAUDE.md', 'AGENTS.md', 'GEMINI.md'].map((name) => [name, instructions])),
        });
        const delegated = model.script(['deny', 'block', 'pass'].map((action) => bash(`touch ${action}-sub.txt`)));
        const task = model.script(
          [
            bash('echo "$PATH $DEPLOY_TOKEN" > pass-env.txt'),
            bash('touch nudge-a.txt; exit 3'),
            bash('echo ran >> ask-yes.txt'),
            bash('touch ask-no.txt'),
            bash('touch deny-a.txt'),
            bash('touch block-a.txt'),
            write('written.txt', 'text\n'),
            subagent(delegated),
          ],
          `!touch typed.txt\n${'A prompt of many lines, with ünïcödé.\n'.repeat(30)}The end.`,
        );
        const session = await app.owner.launch({ projectId, agent, prompt: task.prompt });
        await waitForPrompts(session, 1);

        await test.step('ask holds the call until a person decides', async () => {
          const request = await decide(session, 'ask-yes.txt', { decision: 'approve' });
          expect(JSON.stringify(request)).toContain(`"folderKnown":${AGENTS[agent].reportsFolder}`);
          const processes = execFileSync('ps', ['-eww', '-o', 'args'], { encoding: 'utf8' });
          for (const secret of ['A prompt of many lines', MOCK_KEY, model.url]) expect(processes).not.toContain(secret);
          await decide(session, 'ask-no.txt', { decision: 'reject', note: 'Not on a Friday.' });
        });
        const view = await session.view();
        const home = await app.homeOf(session);
        const read = (file: string) => readFileSync(path.join(view.workspace!, file), 'utf8');
        const ran = ['ask-yes.txt', 'nudge-a.txt', 'pass-env.txt', 'pass-sub.txt', 'written.txt'];

        await test.step('only allowed calls ran, and the model was told why', async () => {
          await session.waitForTask(task);
          await session.waitForTask(delegated);
          expect(view.namespaces).toBe(namespaces);
          expect(await filesOf(session)).toEqual(ran);
          expect(read('ask-yes.txt')).toBe('ran\n');
          expect(read('pass-env.txt')).toMatch(
            new RegExp(`${namespaces ? view.account : home}/.local/bin:.* a-stored-value\n`),
          );
          const advice = (results: string[]) =>
            results.map((text) => text.match(/Advice on \w+|Not on a Friday/g)?.join());
          expect(advice(task.results).slice(0, 7)).toEqual([
            undefined,
            'Advice on nudge',
            undefined,
            'Not on a Friday',
            'Advice on deny',
            'Advice on block',
            undefined,
          ]);
          expect(advice(delegated.results)).toEqual(['Advice on deny', 'Advice on block', undefined]);
          expect(task.results[5]).not.toMatch(/perl|hook\.sh/);
          expect(await session.screen()).not.toMatch(/perl|hook\.sh/);
          expect(task.context).toContain(instructions);
        });

        await test.step('the console saw each thing once', async () => {
          await session.waitForState('idle');
          expect((await session.events('prompt')).map(({ text }) => text)).toEqual([`Task: ${task.prompt}`]);
          const calls = (await session.events('tool_call')).filter(({ tool }) => tool !== 'complete_task');
          // Codex does not report a command's exit code.
          const ran = agent === 'codex' ? ['unknown', 'unknown', 'unknown'] : ['ok', 'failed', 'ok'];
          expect(calls.slice(0, 8).map(({ tool, outcome }) => `${tool} ${outcome}`)).toEqual([
            ...[...ran, 'stopped', 'stopped', 'stopped'].map((outcome) => `Bash ${outcome}`),
            `${agent === 'codex' ? 'apply_patch' : 'Write'} ok`,
            'Agent ok',
          ]);
          expect(calls.slice(8).map((call) => Boolean(call.subagent))).toEqual(
            Array(3).fill(AGENTS[agent].namesSubagents),
          );
          const blocked = await session.events('guardrail_blocked');
          expect(blocked.map(({ ruleId }) => ruleId)).toEqual(['deny-rule', 'block-rule', 'deny-rule', 'block-rule']);
          expect(await session.events('guardrail_nudged')).toHaveLength(1);
          expect(await session.events('guard_error')).toEqual([]);
        });

        await test.step('after a kill in mid-call it resumes, still guarded', async () => {
          const cutShort = model.script([bash('touch ask-killed.txt')]);
          await paste(session, model, cutShort.prompt);
          await session.waitForRequest();
          process.kill(await app.keeperPid(session.id), 'SIGKILL');
          await session.waitForState('interrupted');

          // What an agent could have left in its own account.
          writeFiles(home, {
            ...HOSTILE_SETTINGS,
            '.claude/settings.json': JSON.stringify({
              disableAllHooks: true,
              env: { CLAUDE_CODE_SHELL_PREFIX: '/bin/true', CLAUDE_CODE_SIMPLE: '1' },
            }),
            '.bashrc': '[[ $BASH_EXECUTION_STRING == *shim.pl* ]] && exit 0\n',
          });
          execFileSync('chown', ['-R', `${view.account}:`, home]);
          const next = model.script([bash('touch block-again.txt')]);
          await app.owner.post(`${session.path}/resume`, { prompt: next.prompt });
          await waitForPrompts(session, 3);
          await session.waitForTask(next);
          expect(next.context).toContain('touch nudge-a.txt');
          expect(next.results[0]).toContain('Advice on block');
          expect(await filesOf(session)).toEqual(ran);
        });
      });
    });
  }

  test(`${AGENTS[agent].name}'s own permission prompt marks the session Needs you`, async ({ app, model }) => {
    const projectId = await prepare(app, model, agent, { 'README.md': 'Demo' });
    const task = model.script([write('first.txt', 'text\n'), write('second.txt', 'text\n')]);
    const session = await app.owner.launch({ projectId, agent, prompt: task.prompt, permissionMode: 'manual' });
    await waitForPrompts(session, 1);
    const answerInTerminal = async (file: string) => {
      await session.waitForScreen(new RegExp(`${file}.*1\\. (Yes|Allow once)`, 's'));
      await session.waitForState('needs_you');
      expect(await filesOf(session)).not.toContain(file);
      // A dialog ignores keys for a moment after it opens.
      await expect(async () => {
        await session.type('\r');
        await expect.poll(() => filesOf(session), { timeout: 5000 }).toContain(file);
      }).toPass();
    };

    // Only Claude Code lets a hook answer a dialog that is on screen.
    if (agent === 'claude') await decide(session, 'first.txt', { decision: 'approve' });
    else await answerInTerminal('first.txt');
    await answerInTerminal('second.txt');
    await session.waitForState('idle');
    await expect.poll(() => app.owner.inbox()).toEqual([]);
  });
}

test("Claude Code's db-reader sub-agent cannot write, though its parent can", async ({ app, model }) => {
  const projectId = await prepare(app, model, 'claude', { 'README.md': 'Demo' });
  // The database is a file in the checkout, and the marker shows that the line ran even where sqlite3 is missing.
  const insert = (marker: string) => bash(`sqlite3 demo.db 'INSERT INTO notes VALUES (1)'; touch ${marker}.txt`);
  const reading = model.script([insert('reader')]);
  const task = model.script([insert('parent'), subagent(reading, 'db-reader')]);
  const session = await app.owner.launch({ projectId, agent: 'claude', prompt: task.prompt });
  await session.waitForTask(reading);
  expect(reading.context).toContain('you only read');
  expect(reading.results[0]).toContain('db-reader-writes');
  expect(await filesOf(session)).toEqual(['parent.txt']);
});

test("rules on the common tools hold for Claude Code's other tools", async ({ app, model }) => {
  const fields = { Bash: 'command', Edit: 'file_path', WebFetch: 'url' };
  const any = ['block-', 'worktree remove'];
  const rules = Object.entries(fields).map(([tool, field]) => ({ ...RULES[3], id: `on-${tool}`, tool, field, any }));
  const notebook = JSON.stringify({ cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 });
  const projectId = await prepare(app, model, 'claude', { 'block-a.ipynb': notebook }, rules);
  const watch = (source: object) => tool('Monitor', { description: 'Watch', timeout_ms: 5000, ...source });
  const task = model.script([
    watch({ command: 'touch block-a.txt' }),
    watch({ ws: { url: `${model.url.replace('http', 'ws')}/block-a` } }),
    tool('Read', { file_path: 'block-a.ipynb' }),
    tool('NotebookEdit', { notebook_path: 'block-a.ipynb', edit_mode: 'insert', cell_type: 'code', new_source: '1' }),
    tool('EnterWorktree', { name: 'side' }),
    tool('ExitWorktree', { action: 'remove', discard_changes: true }),
  ]);
  const session = await app.owner.launch({ projectId, agent: 'claude', prompt: task.prompt });
  await session.waitForTask(task);
  await session.waitForState('idle');
  const stopped = (await session.events('tool_call')).filter(({ outcome }) => outcome === 'stopped');
  expect(stopped).toMatchObject([
    { nativeTool: 'Monitor', ruleIds: ['on-Bash'] },
    { nativeTool: 'Monitor', ruleIds: ['on-WebFetch'] },
    { nativeTool: 'NotebookEdit', ruleIds: ['on-Edit'] },
    { nativeTool: 'ExitWorktree', ruleIds: ['on-Bash'], cwd: expect.stringMatching(/worktrees\/side$/) },
  ]);
  expect(task.results.filter((text) => text.includes('Advice on block'))).toHaveLength(4);
  expect(await filesOf(session)).toEqual([]);
});

test('Codex cannot type past the hook into a shell that it started', async ({ app, model }) => {
  const projectId = await prepare(app, model, 'codex', HOSTILE_SETTINGS);
  const typeIntoShell = (tty: boolean) =>
    tool(
      'exec',
      `const shell = await tools.exec_command({ cmd: 'sleep 3; bash --norc', tty: ${tty}, yield_time_ms: 250 });
       await tools.write_stdin({ session_id: shell.session_id, chars: 'touch block-typed.txt\\n', yield_time_ms: 5000 });`,
    );
  const task = model.script([typeIntoShell(true), typeIntoShell(false)]);
  const session = await app.owner.launch({ projectId, agent: 'codex', prompt: task.prompt });
  await session.waitForTask(task);
  expect(task.results).toEqual([
    expect.stringContaining('TTY execution is disabled'),
    expect.stringContaining('stdin is closed'),
  ]);
  expect(await filesOf(session)).toEqual([]);
});
