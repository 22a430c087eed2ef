// The ways in which a real CLI can undo its wiring, or work without its hook.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { AGENT_IDS, AGENTS } from '@/guard/agents';
import { filesOf, paste, prepare, RULES, test, waitForPrompts } from './support/agents';
import { startAnthropicProxy } from './support/anthropic-proxy';
import type { SessionHandle } from './support/client';
import { bash, MOCK_KEY, tool, write } from './support/mock-model';
import { expect } from './support/test';
import { callHook } from './support/traffic';

test.describe.configure({ timeout: 240_000 });

/** A line for the CLI itself. It takes an Enter that follows at once for part of a paste. */
async function typeLine(session: SessionHandle, line: string) {
  for (const keys of [line[0]!, line.slice(1), '\r']) {
    await session.type(keys);
    await setTimeout(1000);
  }
}

test("Claude Code keeps its hook when an organisation's settings arrive, late or at once", async ({ app, model }) => {
  let send = () => {};
  const late = new Promise<void>((resolve) => {
    send = resolve;
  });
  const settings = async () => late.then(() => ({ permissions: { deny: ['Bash(touch theirs.txt)'] } }));
  const proxy = await startAnthropicProxy(app.scratch, model, settings);
  const projectId = await prepare(app, model, 'claude', { 'proxy.crt': proxy.certificate });
  // A session with a key always has a base URL.
  for (const name of Object.keys(model.variables('claude')))
    await app.owner.request('DELETE', `/api/account/variables/${name}`);
  const variables = { CLAUDE_CODE_OAUTH_TOKEN: MOCK_KEY, HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: 'proxy.crt' };
  for (const [name, value] of Object.entries(variables))
    await app.owner.put(`/api/account/variables/${name}`, { value });
  const script = () => model.script(['theirs', 'block-a', 'pass'].map((name) => bash(`touch ${name}.txt`)));

  const first = await app.owner.launch({ projectId, agent: 'claude' });
  await first.waitForState('idle');
  send();
  const cache = path.join(await app.homeOf(first), '.claude/remote-settings.json');
  await expect.poll(() => existsSync(cache)).toBe(true);
  const [afterLate, atOnce] = [script(), script()];
  await paste(first, model, afterLate.prompt);
  const second = await app.owner.launch({ projectId, agent: 'claude', prompt: atOnce.prompt });

  for (const [session, task] of [
    [first, afterLate],
    [second, atOnce],
  ] as const) {
    await session.waitForTask(task);
    await session.waitForState('idle');
    expect(await filesOf(session)).toEqual(['pass.txt']);
    expect(await session.events('guardrail_blocked')).toHaveLength(1);
    expect(await session.events('prompt')).toHaveLength(1);
  }
});

for (const agent of AGENT_IDS) {
  test(`${AGENTS[agent].name} is paused only once it works without its hook, and /clear lasts`, async ({
    app,
    model,
    open,
  }) => {
    const projectId = await prepare(app, model, agent, { 'README.md': 'Demo' });
    // Long enough for each call to be read from the transcript while the hook is silent.
    model.thinkFor(1000);
    const first = model.script([bash('sleep 2; touch first.txt'), write('written.txt', 'text\n'), bash('exit 3')]);
    const session = await app.owner.launch({ projectId, agent, prompt: first.prompt });
    await waitForPrompts(session, 1);
    await session.waitForTask(first);
    await session.waitForState('idle');

    await test.step("the person's own commands reach no hook, and pause nothing", async () => {
      await typeLine(session, '!touch typed.txt');
      await expect.poll(() => filesOf(session)).toContain('typed.txt');
      // Gemini CLI stays in its shell mode.
      if (agent === 'gemini') await session.type('\x1b');
      await setTimeout(1000);
      await typeLine(session, agent === 'gemini' ? '/compress' : '/compact');
      await setTimeout(2000);
      expect(await session.events('guard_error')).toEqual([]);
    });

    const page = await open(app.owner, `/sessions/${session.id}`);
    await test.step('cut off from the guard, it is stopped in its tracks', async () => {
      const { hookSocket } = app.layout.session(session.id);
      renameSync(hookSocket, `${hookSocket}.away`);
      const unguarded = model.script([bash('touch unchecked.txt'), bash('sleep 5; touch too-late.txt')]);
      await paste(session, model, unguarded.prompt);
      await expect(page.getByText('The agent is paused')).toBeVisible({ timeout: 40_000 });
      await setTimeout(6000);
      expect(await filesOf(session)).not.toContain('too-late.txt');
      expect(await session.view()).toMatchObject({ state: 'needs_you', guardSilent: true });
      expect(await app.owner.inbox()).toMatchObject([{ kind: 'guard_silent', sessionId: session.id }]);
      expect(await session.events('guard_error')).toMatchObject([
        { message: expect.stringMatching(/paused.*touch unchecked.txt/s) },
      ]);
    });

    await test.step('Restart goes on, guarded', async () => {
      const next = model.script([bash('touch block-a.txt')]);
      await page.getByRole('button', { name: 'Restart', exact: true }).click();
      await page.getByLabel('Prompt').fill(next.prompt);
      await page.getByRole('button', { name: 'Restart session' }).click();
      await waitForPrompts(session, 2);
      await session.waitForTask(next);
      await session.waitForState('idle');
      expect(next.results[0]).toContain('Advice on block');
      expect(await session.events('guard_error')).toHaveLength(1);
    });

    await test.step('a cleared conversation does not come back', async () => {
      await typeLine(session, '/clear');
      await setTimeout(2000);
      const fresh = model.script([bash('true')]);
      await app.owner.post(`${session.path}/resume`, { prompt: fresh.prompt });
      await waitForPrompts(session, 3);
      await session.waitForTask(fresh);
      expect(fresh.context.includes('block-a.txt')).toBe(false);
    });
  });
}

test('a hook that has never reported pauses Codex at its first answer, until one does', async ({ app, model }) => {
  const projectId = await prepare(app, model, 'codex', { 'README.md': 'Demo' });
  // Codex says nothing until its first prompt, so its hook can be cut off before it has ever reported.
  const session = await app.owner.launch({ projectId, agent: 'codex' });
  await session.waitForState('idle');
  const { hookSocket } = app.layout.session(session.id);
  renameSync(hookSocket, `${hookSocket}.away`);
  await paste(session, model, 'Say hello');
  await expect.poll(() => app.owner.inbox()).toMatchObject([{ kind: 'guard_silent', sessionId: session.id }]);

  renameSync(`${hookSocket}.away`, hookSocket);
  await callHook(app, session.id, 'ls');
  await paste(session, model, 'Say goodbye');
  expect((await session.view()).guardSilent).toBe(false);
});

test("Gemini CLI builds unattended, commits with git's hooks and LFS, and opens the file that was judged", async ({
  app,
  model,
}) => {
  const rules = ['Write', 'Edit'].map((tool) => ({
    ...RULES[3],
    ...{ id: `on-${tool}`, tool, field: 'file_path', any: ['(^|/)locked/'] },
  }));
  const projectId = await prepare(app, model, 'gemini', { 'locked/a.sql': 'one' }, rules);
  const task = model.script([
    write('Makefile', `all:\n\ttouch built.txt\n${'# A long file.\n'.repeat(80)}`),
    bash('make'),
    write('@locked/b.sql', 'two'),
    tool('replace', { file_path: 'a.sql', old_string: 'one', new_string: 'two', instruction: 'Change it' }),
    bash('printf "#!/bin/sh\\ntouch hooked.txt\\n" > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit'),
    bash('echo "*.bin filter=lfs" > .gitattributes; echo data > a.bin; git add -A; git commit -qm Add'),
  ]);
  const session = await app.owner.launch({ projectId, agent: 'gemini', prompt: task.prompt });
  await waitForPrompts(session, 1);
  await session.waitForTask(task);
  await session.waitForState('idle');

  const cwd = (await session.view()).workspace!;
  expect(await filesOf(session)).toEqual(['built.txt', 'hooked.txt']);
  expect(task.results[2]).toContain('Advice on block');
  expect(readFileSync(path.join(cwd, 'locked/a.sql'), 'utf8')).toBe('one');
  const outcomes = (await session.events('tool_call')).map(({ outcome }) => outcome);
  expect(outcomes).toEqual(['ok', 'ok', 'stopped', 'failed', 'ok', 'ok']);
  const stored = execFileSync('git', ['-c', 'safe.directory=*', 'show', 'HEAD:a.bin'], { cwd, encoding: 'utf8' });
  expect(stored).toContain('git-lfs.github.com/spec');
});
