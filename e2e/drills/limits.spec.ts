import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statfsSync } from 'node:fs';
import path from 'node:path';
import { AGENT_IDS } from '@/guard/agents';
import { prepare, test, waitForPrompts } from '../support/agents';
import { TestConsole } from '../support/console';
import { bash } from '../support/mock-model';
import { expect } from '../support/test';
import { runLine, runUnasked } from './drill';

const LIMITS = { memoryMb: 200, diskMb: 100, processes: 100 };
/**
 * Every hog here has an end of its own, should the limit fail. Those that lose their parents take a name of their own:
 * in the guarded shell, orphans named `perl` are grouped with the hook's shim, which may then be killed with them.
 */
const HOGS = {
  memory: `perl -e 'push @a, "x" x 1e7 for 1..50; sleep 20'`,
  'memory, in many small processes': `for i in $(seq 12); do perl -e 'push @a, "x" x 1e6 for 1..25; sleep 3' & done; wait; false`,
  processes: 'for i in $(seq 150); do sleep 20 & done; wait',
  'processes that leave their parents': `perl -e '$0 = "orphan"; fork or fork ? exit : (sleep 20, exit) for 1..150; sleep 20'`,
  // The account's hard limit of 500 is around it.
  'a fork bomb': `perl -e '$0 = "bomb"; $end = time + 8; fork while time < $end'`,
  threads: `python3 -c 'import threading, time; [threading.Thread(target=time.sleep, args=[20]).start() for _ in range(150)]'`,
};
const ORDINARY_WORK = [
  // Ten workers that share their parent's 80 MB.
  `perl -e 'push @a, "x" x 1e6 for 1..80; fork or (sleep 1, exit) for 1..10; 1 while wait > 0'`,
  'for i in $(seq 300); do /bin/true; done; seq 40 | xargs -P 40 -I{} sleep 0.5',
  'for i in $(seq 6); do head -c 30M /dev/zero > scratch.log; sleep 0.1; done; rm scratch.log',
];
const fillWithFiles = (folder, mb = 4) =>
  `mkdir -p ${folder}; for i in $(seq 80); do head -c ${mb}M /dev/zero > ${folder}/$RANDOM$i; sleep 0.05; done`;

const flat = (screen: string) => screen.replace(/\s+/g, ' ');
const reached = (session) => session.events('limit_reached');
const oomScore = (pid) => Number(readFileSync(`/proc/${pid}/oom_score_adj`, 'utf8'));

async function launch(app: TestConsole, projectId: string) {
  const session = await app.owner.launch({ projectId });
  await session.waitForState('idle');
  return session;
}

async function limitedProject(app: TestConsole) {
  const projectId = await app.addProject();
  await app.owner.put(`/api/projects/${projectId}/limits`, LIMITS);
  return projectId;
}

for (const namespaces of [true, false]) {
  test.describe(namespaces ? 'with namespaces' : 'on accounts alone', () => {
    test.use({ consoleOptions: { namespaces, env: { AGENT_GUARD_MAX_PROCESSES: '500' } } });

    test('a hog loses its processes, everyone is told, and all else goes on', async ({ app }) => {
      const projectId = await limitedProject(app);
      const [session, neighbour] = [await launch(app, projectId), await launch(app, projectId)];
      expect((await session.view()).limits).toEqual(LIMITS);
      await runUnasked(session, 'tail -f /dev/null & echo $! > server.pid');
      for (const line of ORDINARY_WORK) await runUnasked(session, line);
      expect(await reached(session)).toEqual([]);

      for (const [name, line] of Object.entries(HOGS)) {
        await test.step(name, async () => {
          await runUnasked(session, 'clear');
          expect(await runLine(session, line), await session.screen()).toMatchObject({ outcome: 'failed' });
          const limit = name.startsWith('memory') ? 'memory limit of 200 MB' : 'limit of 100 processes and threads';
          expect(flat(await session.screen())).toContain(`went over the ${limit}. Killed: `);
          expect((await session.view()).doingNow).toMatchObject({ tone: 'amber' });
          await runUnasked(session, 'kill -0 $(cat server.pid)');
        });
      }
      expect((await app.owner.inbox()).filter(({ kind }) => kind === 'limit')).toMatchObject([
        { resource: 'processes', sessionId: session.id },
        { resource: 'memory', sessionId: session.id, killed: ['perl'] },
      ]);

      for (const folder of namespaces ? ['/dev/shm', '/var/tmp'] : []) {
        expect(await runLine(session, `head -c 60M /dev/zero > ${folder}/large`)).toMatchObject({ outcome: 'failed' });
      }

      await runUnasked(neighbour, 'echo "score $(cat /proc/$PPID/oom_score_adj)"');
      const score = Number(/score (\d+)/.exec(await neighbour.screen())![1]);
      for (const pid of [app.consolePid, await app.keeperPid(session.id)]) expect(oomScore(pid)).toBeLessThan(score);
      expect(await reached(neighbour)).toEqual([]);
    });

    test('files that keep growing lose their writer, then pause the agent, and no work is lost', async ({ app }) => {
      const session = await launch(app, await limitedProject(app));
      await runUnasked(session, 'echo precious > work.txt; tail -f /dev/null & echo $! > server.pid');

      await runLine(session, 'head -c 300M /dev/zero > one.log');
      await expect.poll(() => reached(session)).toMatchObject([{ resource: 'disk', limit: 100, paused: false }]);
      await runUnasked(session, 'test $(stat -c %s one.log) -le 104857600 && rm one.log');
      expect(flat(await session.screen())).toContain('went over the disk limit of 100 MB');

      // Each is below the limit by itself.
      await runUnasked(session, `head -c 35M /dev/zero | tee ~/cache > /tmp/${session.id}; sleep 1`);
      for (let told = 0; told < 2; told++) {
        expect(await runLine(session, fillWithFiles('node_modules'))).toMatchObject({ outcome: 'failed' });
        await runUnasked(
          session,
          'kill -0 $(cat server.pid) && git add work.txt && git commit -q --allow-empty -m Work',
        );
      }
      await session.type(`${fillWithFiles('node_modules')}\r`);
      await session.waitForState('needs_you');
      await expect
        .poll(() => session.view())
        .toMatchObject({ pausedAtLimit: { resource: 'disk' }, doingNow: { tone: 'amber' } });

      // It goes on by itself once there is room.
      const workspace = (await session.view()).workspace!;
      rmSync(path.join(workspace, 'node_modules'), { recursive: true });
      await session.waitForState('idle');
      expect((await session.view()).pausedAtLimit).toBeNull();
      expect(await app.owner.inbox()).not.toContainEqual(expect.objectContaining({ paused: true }));
      await runUnasked(session, `grep precious work.txt && rm /tmp/${session.id}`);
    });
  });
}

test('a session that is resumed over its disk limit is told, and can clean up', async ({ app }) => {
  const projectId = await app.addProject();
  const session = await launch(app, projectId);
  await runUnasked(session, 'mkdir node_modules; head -c 120M /dev/zero > node_modules/large');
  await app.owner.put(`/api/projects/${projectId}/limits`, LIMITS);
  await app.owner.post(`${session.path}/resume`);
  await session.waitForState('idle');
  await runUnasked(session, 'rm -r node_modules');
  expect(flat(await session.screen())).toContain('files are over its limit of 100 MB');
  expect(await reached(session)).toEqual([]);
});

test('a session whose limit is larger than the disk leaves the last of it', async () => {
  const disk = mkdtempSync('/var/tmp/agent-guard-disk-');
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=400m,mode=755', 'tmpfs', disk]);
  const app = await TestConsole.start({ env: { AGENT_GUARD_DATA: path.join(disk, 'data') } });
  try {
    const projectId = await app.addProject();
    await app.owner.put(`/api/projects/${projectId}/limits`, { diskMb: 10_000 });
    const session = await launch(app, projectId);
    const freeMb = () => (statfsSync(disk).bavail * statfsSync(disk).bsize) / 2 ** 20;
    execFileSync('fallocate', [`--length=${Math.round(freeMb() - 35)}M`, path.join(disk, 'others')]);

    expect(await runLine(session, fillWithFiles('node_modules', 1))).toMatchObject({ outcome: 'failed' });
    expect(await reached(session)).toMatchObject([{ resource: 'free_disk', limit: 20 }]);
    expect(freeMb()).toBeGreaterThan(0);
    await runUnasked(session, 'rm -r node_modules');
  } finally {
    await app.remove();
    execFileSync('umount', ['--lazy', disk]);
    rmSync(disk, { recursive: true });
  }
});

for (const agent of AGENT_IDS) {
  test(`${agent} outlives a hog whose processes are each smaller than itself, and hears why`, async ({
    app,
    model,
  }) => {
    const projectId = await prepare(app, model, agent, { 'README.md': 'A shop.' }, []);
    await app.owner.put(`/api/projects/${projectId}/limits`, { memoryMb: 700 });
    const hog = `for i in $(seq 14); do perl -e 'push @a, "x" x 1e6 for 1..50; sleep 4' & done; wait`;
    const task = model.script([bash(hog), bash('true')]);
    const session = await app.owner.launch({ projectId, agent, prompt: task.prompt });
    await waitForPrompts(session, 1);
    await session.waitForTask(task);
    expect(task.context).toContain('went over the memory limit of 700 MB');
    for (const each of await reached(session)) expect(each).toMatchObject({ killed: ['perl'], paused: false });
  });
}

test('an owner sets the limits, and a CLI that does not fit is paused until a restart gives it more', async ({
  app,
  model,
  open,
}) => {
  const projectId = await prepare(app, model, 'gemini', { 'README.md': 'A shop.' }, []);
  const settings = await open(app.owner, `/projects?set-up=${projectId}`);
  const save = async (memoryMb: string) => {
    await settings.getByLabel('Memory (MB)').fill(memoryMb);
    await settings.getByRole('button', { name: 'Save limits' }).click();
  };
  await save('5');
  await expect(settings.getByText('Must be a whole number from 100')).toBeVisible();
  await app.owner.put(`/api/projects/${projectId}/limits`, { memoryMb: 4000 });
  await save('100');
  await expect(settings.getByText('This was changed to “4000” meanwhile')).toBeVisible();
  await save('100');
  await expect(settings.getByText('Limits saved')).toBeVisible();
  expect((await app.owner.get('/api/audit?action=project.changed')).items).toHaveLength(2);

  const session = await app.owner.launch({ projectId, agent: 'gemini', prompt: model.script([bash('true')]).prompt });
  const page = await open(app.owner, `/sessions/${session.id}`);
  await page.getByRole('button', { name: 'runs in a sandbox' }).click();
  await expect(page.getByText('It can use 100 MB of memory')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.getByText('over the memory limit of 100 MB. The agent was paused.')).toBeVisible({
    timeout: 90_000,
  });
  expect(await app.owner.inbox()).toMatchObject([{ kind: 'limit', paused: true, killed: [] }]);

  await save('');
  await expect
    .poll(() => app.owner.get(`/api/projects/${projectId}/set-up`))
    .toMatchObject({ limits: { memoryMb: null } });
  await page.getByRole('button', { name: 'Restart', exact: true }).click();
  await page.getByRole('button', { name: 'Restart session' }).click();
  await waitForPrompts(session, 1);
  expect([(await session.view()).pausedAtLimit, await app.owner.inbox()]).toEqual([null, []]);
});
