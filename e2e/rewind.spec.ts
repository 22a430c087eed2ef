import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { AGENT_IDS, AGENTS } from '@/guard/agents';
import { commitFiles } from '@/server/workspace/testing/git-server';
import { runLine, runUnasked } from './drills/drill';
import { paste, prepare, test } from './support/agents';
import { eventually } from './support/client';
import type { TestConsole } from './support/console';
import { bash, subagent, write } from './support/mock-model';
import { expect } from './support/test';

async function launchShell(app: TestConsole, person = app.owner) {
  const folder = path.join(app.scratch, 'shop');
  commitFiles(folder, {
    'a.txt': `${Array.from({ length: 20 }, (_, line) => line + 1).join('\n')}\n`,
    '.gitignore': 'data\ndist\n',
  });
  const projectId = await app.addProject('shop', folder);
  const session = await person.launch({ projectId });
  await session.waitForState('idle');
  const workspace = (await session.view()).workspace!;
  const read = (file: string) =>
    existsSync(`${workspace}/${file}`) ? readFileSync(`${workspace}/${file}`, 'utf8') : undefined;
  return { projectId, session, workspace, read };
}

for (const agent of AGENT_IDS) {
  test(`${AGENTS[agent].name} is told what a script deleted, brings it back, and hears of a rewind`, async ({
    app,
    model,
  }) => {
    test.slow();
    const projectId = await prepare(app, model, agent, { 'clean.sh': 'rm -rf "$(cat list)"\n', list: 'drafts' }, []);
    const delegated = model.script([bash('echo replaced > plan.md')]);
    const task = model.script([
      write('plan.md', 'The plan.\n'),
      bash('mkdir drafts && echo precious > drafts/a.md'),
      bash('sh clean.sh'),
      {
        kind: 'bash',
        get command() {
          return `cd /tmp && ${/`(agent-guard undo .*?)`/.exec(task.results[2] ?? '')?.[1]}`;
        },
      },
      subagent(delegated),
    ]);
    const session = await app.owner.launch({ projectId, agent, prompt: task.prompt });
    await expect.poll(() => session.events('prompt'), { timeout: 150_000 }).toHaveLength(1);
    await session.waitForTask(task);
    await session.waitForTask(delegated);
    await session.waitForState('idle');
    const workspace = (await session.view()).workspace!;
    const read = (file: string) => readFileSync(`${workspace}/${file}`, 'utf8');
    expect(task.results.slice(0, 2).join()).not.toContain('agent-guard undo');
    expect(task.results[2]).toContain('git does not have: drafts/a.md.');
    expect(task.results[3]).toContain('1 file changed: drafts/a.md.');
    expect(read('drafts/a.md')).toBe('precious\n');
    expect(await session.events('checkpoint_restored')).toMatchObject([{ by: 'the agent', files: ['drafts/a.md'] }]);

    const calls = await session.events('tool_call');
    expect(calls[0]!.changes).toMatchObject({ files: 1, lines: { added: 1, removed: 0 }, overlapped: false });
    const overwrite = calls.find(({ summary }) => summary === 'echo replaced > plan.md')!;
    await app.owner.post(`${session.path}/checkpoints/${overwrite.checkpoint}/restore`);
    expect(read('plan.md')).toBe('The plan.\n');
    const [prompt] = await session.events('prompt');
    await app.owner.post(`${session.path}/checkpoints/${prompt!.checkpoint}/restore`);
    expect(existsSync(`${workspace}/plan.md`)).toBe(false);

    const next = model.script([bash('true')]);
    await paste(session, model, next.prompt);
    await session.waitForTask(next);
    expect(next.context).toMatch(
      /restored an earlier state of the checkout\. 2 files changed: drafts\/a\.md, plan\.md/,
    );
  });
}

test('Activity shows what each call changed, and takes it back', async ({ app, open }) => {
  const mia = await app.addPerson('Mia Member');
  await mia.put('/api/account/variables/DEPLOY_TOKEN', { value: 'a-stored-value-12345' });
  const { session, read } = await launchShell(app, mia);
  await runUnasked(session, 'sed -i 2s/.*/bad/ a.txt; echo one > b.txt; echo one > c.txt');
  await runUnasked(session, 'sed -i 19s/.*/later/ a.txt; echo two > b.txt');
  await runUnasked(
    session,
    'printf "DB_PASSWORD=%s\\n" "hunter2-$(echo of)-the-shop" | tee .env > copy.txt; echo "$DEPLOY_TOKEN" > d.txt',
  );
  const count = async () => (await mia.get(`${session.path}/checkpoints`)).items.length;
  await expect.poll(count).toBe(4);
  await runUnasked(session, 'ls; git log -1 --oneline');
  expect(await count()).toBe(4);

  const page = await open(mia, `/sessions/${session.id}?tab=activity`);
  const row = (text: string) => page.locator('[data-event=tool_call]', { hasText: text });
  const dialog = page.getByRole('dialog');
  await expect(row('/bad/')).toContainText('3 files, +3 −1');

  await test.step('diffs hide secrets', async () => {
    await row('DB_PASSWORD').getByRole('button').click();
    await expect(row('DB_PASSWORD').getByRole('list', { name: 'Changed files' })).toContainText(
      /\.env.*copy\.txt.*\[redacted\].*d\.txt.*\[redacted\]/s,
    );
    await expect(page.locator('body')).not.toContainText(/hunter2-of-the-shop|a-stored-value/);
    await row('DB_PASSWORD').getByRole('button').first().click();
  });

  await test.step('an undo that conflicts says so, and one file comes back alone', async () => {
    await row('/bad/').getByRole('button').click();
    await page.getByRole('button', { name: 'Undo this call' }).click();
    await dialog.getByRole('button', { name: 'Undo call' }).click();
    await expect(dialog).toContainText('conflicts with later changes to b.txt.');
    await dialog.getByRole('button', { name: 'Cancel' }).click();
    await row('/bad/')
      .getByRole('listitem')
      .filter({ hasText: 'b.txt' })
      .getByRole('button', { name: 'Restore file' })
      .click();
    await dialog.getByRole('button', { name: 'Restore', exact: true }).click();
    await expect(dialog).toBeHidden();
    expect([read('b.txt'), read('c.txt')]).toEqual([undefined, 'one\n']);
  });

  await test.step('undoing a call keeps later work, also with a double click, and can itself be undone', async () => {
    await page.getByRole('button', { name: 'Undo this call' }).click();
    await dialog.getByRole('button', { name: 'Undo call' }).dblclick();
    await expect(dialog).toBeHidden();
    expect(read('a.txt')).toMatch(/^1\n2\n.*\nlater\n20\n$/s);
    expect([read('c.txt'), read('d.txt')]).toEqual([undefined, 'a-stored-value-12345\n']);
    const restores = page.locator('[data-event=checkpoint_restored]');
    await expect(restores).toHaveCount(2);
    await restores.first().getByRole('button').click();
    await page.getByRole('button', { name: 'Undo this restore' }).click();
    await dialog.getByRole('button', { name: 'Undo restore' }).click();
    await expect(restores).toHaveCount(3);
    expect(read('a.txt')).toContain('bad');
  });

  await test.step('a restore is refused while a call runs, and works on an ended session', async () => {
    await session.type('cat\r');
    await session.waitForState('working');
    await page.getByRole('button', { name: 'Rewind to before this' }).click();
    await dialog.getByRole('button', { name: 'Rewind', exact: true }).click();
    await expect(dialog).toContainText('a call is running');
    expect(read('a.txt')).toContain('bad');
    await mia.post(`${session.path}/stop`);
    await dialog.getByRole('button', { name: 'Rewind', exact: true }).click();
    await expect(dialog).toBeHidden();
    expect([read('a.txt')?.includes('later'), read('.env')]).toEqual([false, undefined]);
    await mia.post(`${session.path}/resume`);
    await session.waitForState('idle');
    await runUnasked(session, 'agent-guard checkpoints');
    await session.waitForScreen(/Before: sed -i 2s.*Mia Member restored an earlier state/s);
  });
});

test('a call asks whenever its checkpoint does not hold what it would lose', async ({ app, open }) => {
  const { owner } = app;
  const { projectId, session, workspace, read } = await launchShell(app);
  const detailOfLastRequest = async () => JSON.stringify((await session.events('approval_requested')).at(-1)?.hits);
  const expectAsks = async (line: string, detail: string) => {
    expect((await runLine(session, line)).asked).toBe(true);
    expect(await detailOfLastRequest()).toContain(detail);
  };

  await test.step('a huge file, a folder that is left out, or a file elsewhere', async () => {
    await runUnasked(
      session,
      'truncate -s 101M data; mkdir dist; echo API_KEY=9f8e7d6c5b4a39281706 | tee dist/.env ~/.env; echo edited > a.txt',
    );
    await expectAsks('git clean -fdx', 'Checkpoints leave out data, which is over 100 MB.');
    await expectAsks('rm dist/.env', 'Checkpoints leave out dist, which can be rebuilt.');
    await expectAsks('rm ~/.env', 'Checkpoints hold only the checkout.');
    await runUnasked(session, 'git checkout a.txt');
    const page = await open(owner, `/sessions/${session.id}?tab=activity`);
    await expect(page.getByText('Checkpoints cannot bring these back')).toBeVisible();
    await page.getByText('Left out of checkpoints (2)').click();
    await expect(page.getByText('dist can be rebuilt.')).toBeVisible();
    await runUnasked(session, 'rm data; agent-guard undo -- a.txt');
    expect(read('a.txt')).toBe('edited\n');
  });

  await test.step('the agent cannot reach the store', async () => {
    await runUnasked(session, `! find ${app.data} /run -name checkpoints.db 2>/dev/null | grep .`);
  });

  await test.step('a checkpoint that fails asks, says so, and stops nothing else', async () => {
    await runUnasked(session, 'chmod 300 .');
    await expectAsks('git reset --hard', 'No checkpoint could be saved');
    expect((await session.view()).checkpoints?.failure).toContain('permission denied');
    expect(await runUnasked(session, 'chmod 755 .')).toMatchObject({
      noCheckpoint: expect.stringContaining('permission'),
    });
    await expect.poll(async () => (await session.view()).checkpoints?.failure).toBeUndefined();
  });

  await test.step('a call that waited for approval has the checkpoint of when it ran', async () => {
    const tools = [{ tool: 'Bash', pattern: '^sleep', decidedBy: 'person' }];
    await owner.put('/api/tool-approvals', { ...(await owner.get('/api/tool-approvals')), tools });
    await owner.post(`${session.path}/resume`, { prompt: 'git reset --hard; sleep 0' });
    const request = await session.waitForRequest();
    writeFileSync(`${workspace}/a.txt`, 'meanwhile\n');
    await owner.post(`/api/inbox/${request.id}/decision`, { decision: 'approve' });
    const call = await eventually('the reset', async () =>
      (await session.events('tool_call')).findLast(({ changes, summary }) => changes && /sleep/.test(summary)),
    );
    await owner.post(`${session.path}/checkpoints/${call.checkpoint}/restore`, { paths: ['a.txt'] });
    expect(read('a.txt')).toBe('meanwhile\n');
  });

  await test.step("an owner's own rule, and the project's own list, stand", async () => {
    for (const [override, outcome] of [
      [{ action: 'deny' }, 'guardrail_blocked'],
      [{ options: { checkpoint: false } }, 'approval_requested'],
    ] as const) {
      const rules = [{ id: 'discard-work', ...override }];
      await owner.put('/api/guardrails', { ...(await owner.get('/api/guardrails')), rules });
      await owner.post(`${session.path}/resume`, { prompt: 'git reset --hard' });
      await expect.poll(async () => (await session.events(outcome, 'session_started')).at(-1)?.type).toBe(outcome);
      expect(read('a.txt')).toBe('meanwhile\n');
    }
    const page = await open(owner, `/projects?set-up=${projectId}`);
    await page.getByLabel('Folders to leave out').fill('../x');
    await page.getByRole('button', { name: 'Save folders' }).click();
    await expect(page.getByText('Must be a folder in the checkout')).toBeVisible();

    await page.getByLabel('Folders to leave out').fill('scratch-*\n');
    await page.getByRole('button', { name: 'Save folders' }).click();
    await expect(page.getByText('Folders saved')).toBeVisible();
    await owner.post(`${session.path}/resume`, { prompt: 'mkdir scratch-1' });
    await expect
      .poll(async () => (await session.view()).checkpoints?.leftOut)
      .toEqual([{ path: 'scratch-1', reason: 'rebuildable' }]);
  });

  await test.step('Delete names the checkpoints of discarded work, and frees them', async () => {
    const refusal = await owner.request('DELETE', session.path);
    expect(refusal.body.error.message).toMatch(/1 file with uncommitted.*checkpoints of discarded work/);
    const store = path.join(app.data, 'checkpoints', (await session.view()).account!, path.basename(workspace));
    expect(existsSync(store)).toBe(true);
    expect((await owner.request('DELETE', `${session.path}?force=true`)).status).toBe(200);
    expect([existsSync(workspace), existsSync(store)]).toEqual([false, false]);
    expect((await owner.get(`${session.path}/checkpoints`)).items).toEqual([]);
    expect((await owner.get(`/api/audit?sessionId=${session.id}&limit=100`)).items.map(({ action }) => action)).toEqual(
      expect.arrayContaining(['session.launched', 'call.judged', 'session.restored', 'session.deleted']),
    );
    expect((await owner.request('DELETE', `/api/projects/${projectId}`)).status).toBe(200);
  });
});
