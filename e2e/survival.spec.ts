import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { run } from '@/guard/hook/testing/run';
import { Client, eventually } from './support/client';
import { ROOT, TestConsole } from './support/console';
import { inDatabase } from './support/database';
import { blockForbidden } from './support/main-job';
import { expect, test } from './support/test';
import { callHook, sessionHook, startTraffic } from './support/traffic';

const processesOf = (account) =>
  execFileSync('sh', ['-c', 'ps -u "$0" -o stat=,args= | grep -v ^Z || true', account]).toString();

/** The verdicts were right and in time, and Activity holds each call once, in order. */
async function expectWhole(session, calls) {
  expect(calls.filter(({ command, code }) => code !== (command.includes('forbidden') ? 2 : 0))).toEqual([]);
  expect(calls.filter(({ stdout, ms }) => stdout !== '' || ms > 2000)).toEqual([]);
  await expect
    .poll(async () => (await session.events('tool_call')).map((event) => event.summary))
    .toEqual(calls.map(({ command }) => command));
  const blocks = calls.filter(({ code }) => code === 2).length;
  expect(await session.events('guardrail_blocked')).toHaveLength(blocks);
  expect(await session.client.inbox()).toMatchObject([{ kind: 'block', count: blocks }]);
}

async function guardedSession(app) {
  await blockForbidden(app.owner);
  const session = await app.owner.launch({ projectId: await app.addProject() });
  await session.waitForState('idle');
  return session;
}

const everyThirdForbidden = (index) => `echo ${index % 3 === 0 ? 'forbidden' : 'fine'} ${index}`;

test('ten kills of the console and the supervisor lose and double nothing', async ({ app }) => {
  const session = await guardedSession(app);
  const traffic = startTraffic(app, session.id, everyThirdForbidden);
  const pauses = fc.sample(fc.integer({ min: 0, max: 1500 }), { seed: 7, numRuns: 10 });
  for (const [round, pause] of pauses.entries()) {
    await setTimeout(pause);
    if (round % 2 === 0) {
      await app.killConsole();
    } else {
      await app.stop('SIGKILL');
      await app.serve();
    }
  }
  const calls = await traffic.stop();
  expect(calls.length).toBeGreaterThan(50);
  await expectWhole(session, calls);
  await session.type('echo "still here $((1 + 1))"\r');
  await session.waitForScreen('still here 2');
});

async function onSmallDisk(options, work) {
  const disk = mkdtempSync('/var/tmp/agent-guard-disk-');
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=300m,mode=755', 'tmpfs', disk]);
  const app = await TestConsole.start({ ...options, env: { AGENT_GUARD_DATA: path.join(disk, 'data') } });
  const fill = () =>
    expect(() => execFileSync('dd', ['if=/dev/zero', `of=${disk}/filler`, 'bs=4k'], { stdio: 'pipe' })).toThrow(
      'No space left',
    );
  const free = () => rmSync(`${disk}/filler`, { force: true });
  /** Leaves the database too little of its reserve for a session's events. */
  const spendReserve = async () => {
    const log = `${app.layout.database}-wal`;
    await eventually('the reserve', async () => statSync(log).blocks * 512 > 30e6);
    process.kill(app.consolePid!, 'SIGSTOP');
    const { size } = statSync(log);
    truncateSync(log, size);
    execFileSync('fallocate', ['--keep-size', `--length=${size + 4e6}`, log]);
    process.kill(app.consolePid!, 'SIGCONT');
  };
  try {
    await work(app, { fill, free, spendReserve });
  } finally {
    free();
    await app.remove();
    execFileSync('umount', ['--lazy', disk]);
    rmSync(disk, { recursive: true });
  }
}

test('with the data disk full, verdicts hold and the console says what is wrong', () =>
  onSmallDisk({}, async (app, disk) => {
    const session = await guardedSession(app);
    disk.fill();
    const traffic = startTraffic(app, session.id, everyThirdForbidden);
    await eventually('a hundred calls', async () => traffic.calls.length > 100);
    const calls = await traffic.stop();

    expect((await app.owner.get('/api/status')).problems).toEqual([expect.stringContaining('disk is full')]);
    expect(await app.owner.request('POST', '/api/projects', { name: 'more' })).toMatchObject({
      status: 507,
      body: { error: { code: 'disk_full' } },
    });
    disk.free();
    await expectWhole(session, calls);
    expect((await app.owner.get('/api/status')).problems).toEqual([]);
  }));

test('while the disk is full of a session’s files, people sign in, and stop or delete it', () =>
  onSmallDisk({}, async (app, disk) => {
    const projectId = await app.addProject();
    const isFull = async () => (await app.owner.get('/api/status')).problems.length > 0;
    const fillFrom = async (folder) => {
      disk.free();
      const prompt = `head -c 60M /dev/zero > ${folder}/big; echo written; sleep 600`;
      const session = await app.owner.launch({ projectId, prompt });
      await session.waitForScreen(/^written/m);
      // No session can take the last of the disk by itself.
      disk.fill();
      const traffic = startTraffic(app, session.id, (index) => `echo ${index}`);
      await eventually('more than a page of journal', async () => traffic.calls.length > 30);
      expect(await isFull()).toBe(true);
      return { session, calls: await traffic.stop() };
    };
    const signInAndDelete = async ({ session }) => {
      const { account } = await session.view();
      const browser = new Client(app.url);
      await browser.post('/api/sign-in', { email: app.owner.email, password: app.owner.password });
      expect(await browser.request('DELETE', `${session.path}?force=true`)).toMatchObject({ status: 200 });
      expect([await isFull(), processesOf(account)]).toEqual([false, '']);
    };

    await signInAndDelete(await fillFrom('.'));

    const { session, calls } = await fillFrom('/tmp');
    await app.owner.post(`${session.path}/stop`);
    expect(await session.events('tool_call')).toHaveLength(calls.length + 1);
    expect(await isFull()).toBe(false);

    await disk.spendReserve();
    await signInAndDelete(await fillFrom('.'));
    expect((await app.owner.get('/api/audit?action=session.deleted')).items).toHaveLength(2);
  }));

test('a cold start on a full disk says so, and works once there is room', () =>
  onSmallDisk({}, async (app, disk) => {
    const expectClearFailure = async () => {
      disk.fill();
      const message = await app.serve().catch((error) => error.message);
      expect(message).toContain('is full, so Agent Guard cannot start');
      expect(message).not.toMatch(/^\s+at /m);
      disk.free();
      await app.serve();
      await app.stop();
    };
    await app.stop();
    await expectClearFailure();
    await app.cli('purge', '--yes');
    await expectClearFailure();
  }));

test('Stops sent at once all succeed, and each session has one audit entry', async ({ app }) => {
  const projectId = await app.addProject();
  const sessions = await Promise.all(Array.from({ length: 8 }, () => app.owner.launch({ projectId })));
  // Another session's record that comes and goes, which would otherwise hit only one run in many.
  const vanishing = app.layout.session(randomUUID());
  mkdirSync(vanishing.folder);
  const churn = spawn('perl', ['-e', 'open(F, ">", $ARGV[0]), close(F), unlink($ARGV[0]) while 1', vanishing.record]);
  await Promise.all([...sessions, ...sessions].map((session) => app.owner.post(`${session.path}/stop`))).finally(() =>
    churn.kill(),
  );
  const { items } = await app.owner.get('/api/audit?action=session.stopped');
  expect(items.map(({ sessionId }) => sessionId).sort()).toEqual(sessions.map(({ id }) => id).sort());
  expect(app.output).not.toContain('could not be removed');
});

test('keepers that all come back with a backlog are not interrupted, and lose and double nothing', async ({ app }) => {
  await blockForbidden(app.owner);
  const projectId = await app.addProject();
  const sessions = await Promise.all(Array.from({ length: 12 }, () => app.owner.launch({ projectId })));
  for (const session of sessions) await session.waitForState('idle');
  await app.stop();
  const commands = Array.from({ length: 400 }, (_, index) => everyThirdForbidden(index));
  await Promise.all(sessions.map(({ id }) => floodHook(app, id, commands)));
  await app.serve();

  for (const session of sessions) {
    await eventually('the backlog', async () => statSync(app.layout.session(session.id).journal).size === 0);
    expect(await session.view()).toMatchObject({ endedAt: null });
    expect((await session.events('tool_call')).map((event) => event.summary)).toEqual(commands);
  }
});

/** Speaks the shim's protocol, which is far quicker than starting it. */
async function floodHook(app, sessionId, commands) {
  for (const [index, command] of commands.entries()) {
    const call = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command }, tool_use_id: `${index}` };
    const payload = Buffer.from(JSON.stringify(call));
    const lengths = Buffer.alloc(8);
    lengths.writeUInt32BE(payload.length, 4);
    const socket = connect(app.layout.session(sessionId).hookSocket);
    socket.write(Buffer.concat([lengths, payload]));
    await once(socket.resume(), 'close');
  }
}

for (const namespaces of [true, false]) {
  test.describe(namespaces ? 'with namespaces' : 'on accounts alone', () => {
    test.use({ consoleOptions: { namespaces } });

    test('a stop with the data disk full ends the agent at once, and loses no event', () =>
      onSmallDisk({ namespaces }, async (app, disk) => {
        const session = await guardedSession(app);
        await session.type('setsid -f sleep 7004 >/dev/null 2>&1; echo "detached $?"\r');
        await session.waitForScreen('detached 0');
        const { account } = await session.view();
        await disk.spendReserve();
        disk.fill();
        const traffic = startTraffic(app, session.id, everyThirdForbidden);
        await eventually('more than a page of journal', async () => traffic.calls.length > 30);
        const calls = await traffic.stop();

        for (const _press of [1, 2]) {
          expect(await app.owner.request('POST', `${session.path}/stop`)).toMatchObject({
            status: 507,
            body: { error: { message: expect.stringContaining('The agent has ended') } },
          });
          expect(processesOf(account)).toMatch(/^\S+ +ag-keeper *\n$/);
        }
        disk.free();
        await session.waitForState('stopped');
        expect((await session.events('tool_call')).slice(1).map((event) => event.summary)).toEqual(
          calls.map(({ command }) => command),
        );
        expect(await session.events('session_ended')).toMatchObject([{ reason: 'Stopped by Olivia Owner.' }]);
        expect(processesOf(account)).toBe('');
        expect((await app.owner.get('/api/audit?action=session.stopped')).items).toHaveLength(1);
      }));

    for (const signal of ['SIGSTOP', 'SIGKILL'] as const) {
      test(`a keeper that gets ${signal} shows Interrupted within 10 s, and can be resumed`, async ({ app }) => {
        const prompt = 'echo kept > work.txt; setsid -f sleep 7003 >/dev/null 2>&1; echo "begun $?"';
        const session = await app.owner.launch({ projectId: await app.addProject(), prompt });
        await session.waitForScreen('begun 0');
        const keeper = await app.keeperPid(session.id);
        const signalledAt = Date.now();
        process.kill(keeper, signal);

        await session.waitForState('interrupted');
        const view = await session.view();
        expect(Date.parse(view.endedAt!) - signalledAt).toBeLessThan(10_000);
        expect(processesOf(view.account)).toBe('');
        expect(await app.owner.inbox()).toMatchObject([{ kind: 'interrupted', sessionId: session.id }]);

        await app.owner.post(`${session.path}/resume`, { prompt: 'echo "work is $(cat work.txt)"' });
        await session.waitForScreen('work is kept');
        expect(await app.owner.inbox()).toEqual([]);
      });
    }
  });
}

test('after a reboot, sessions show Interrupted with their last events, and missing accounts come back', async ({
  app,
}) => {
  const session = await guardedSession(app);
  const { account } = await session.view();
  const uid = execFileSync('id', ['-u', account]).toString().trim();
  await app.stop();
  const traffic = startTraffic(app, session.id, everyThirdForbidden);
  await eventually('some calls', async () => traffic.calls.length > 5);
  const calls = await traffic.stop();
  const journal = path.join(app.data, 'sessions', session.id, 'journal.jsonl');
  await eventually('the journal', async () => readFileSync(journal, 'utf8').includes(calls.at(-1)!.command));

  for (const pid of execFileSync('ps', ['-u', account, '-o', 'pid=']).toString().trim().split(/\s+/)) {
    execFileSync('sh', ['-c', 'kill -9 "$0" 2>/dev/null || true', pid]);
  }
  rmSync(app.layout.run, { recursive: true });
  execFileSync('userdel', ['--force', account], { stdio: 'pipe' });
  await app.serve();

  await session.waitForState('interrupted');
  expect((await session.events('tool_call')).map((event) => event.summary)).toEqual(
    calls.map(({ command }) => command),
  );
  await app.owner.post(`${session.path}/resume`, { prompt: 'echo "uid $(id -u)"' });
  await session.waitForScreen(`uid ${uid}`);
});

test('an upgrade ends no session, and the old version is kept only while one runs it', async ({ app }) => {
  const session = await guardedSession(app);
  const runtimes = () => readdirSync(path.join(app.data, 'runtimes'));
  const [old] = runtimes();
  const next = path.join(app.scratch, 'next-version');
  for (const part of ['bin', 'dist', 'out', 'prisma/migrations', 'package.json'])
    cpSync(path.join(ROOT, part), path.join(next, part), { recursive: true });
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(next, 'node_modules'));
  await app.stop();
  await app.serve([process.execPath, path.join(next, 'bin/agent-guard.js')]);

  expect(runtimes()).toHaveLength(2);
  await session.type('echo forbidden\r');
  await session.waitForScreen('no-forbidden');
  await app.owner.post(`${session.path}/stop`);
  expect(existsSync(path.join(app.data, 'runtimes', old))).toBe(false);
  expect(runtimes()).toHaveLength(1);
});

test('a freeze of the whole install changes no verdict, withdraws no request and ends no session', async ({ app }) => {
  const session = await guardedSession(app);
  await session.type('npm install --global ./no-such-folder\r');
  const request = await session.waitForRequest();
  const keeper = await app.keeperPid(session.id);
  const { account } = await session.view();

  // The keeper stops first, so that a call is on its way when the rest do.
  process.kill(keeper, 'SIGSTOP');
  const call = callHook(app, session.id, 'echo forbidden');
  await setTimeout(500);
  const pidsOf = (...selection) =>
    execFileSync('ps', [...selection, '-o', 'pid='])
      .toString()
      .match(/\d+/g)!
      .map(Number);
  const frozen = [app.supervisor!.pid!, app.consolePid!, call.pid, ...pidsOf('-u', account)];
  for (const pid of frozen) process.kill(pid, 'SIGSTOP');
  await setTimeout(11_000);
  for (const pid of frozen) if (pid !== keeper) process.kill(pid, 'SIGCONT');
  await setTimeout(2500);
  process.kill(keeper, 'SIGCONT');

  expect(await call).toMatchObject({ code: 2, stdout: '' });
  await expect.poll(() => session.events('guardrail_blocked')).toHaveLength(1);
  expect(await session.view()).toMatchObject({ endedAt: null });
  expect(await session.events('guard_error')).toEqual([]);
  await app.owner.post(`/api/inbox/${request.id}/decision`, { decision: 'reject' });
  await session.waitForScreen('rejected');
});

test('every call that ran unchecked, or despite a refusal, is counted and shown', async ({ app }) => {
  const session = await guardedSession(app);
  const send = (input) => run(sessionHook(app, session.id), { input });
  const event = (name, id, command) =>
    send(JSON.stringify({ hook_event_name: name, tool_name: 'Bash', tool_use_id: id, tool_input: { command } }));
  for (const name of ['PreToolUse', 'PostToolUse']) await event(name, 'a', 'echo fine');
  for (const name of ['PreToolUse', 'PostToolUse']) await event(name, 'b', 'echo forbidden');
  await event('PostToolUse', 'c', 'echo unannounced');
  for (const _twice of [1, 2]) expect((await send('{')).stdout).toContain('was not checked');

  await expect.poll(() => session.events('guard_error')).toHaveLength(4);
  expect(
    (await session.events('tool_call')).map(({ summary, outcome, unchecked }) => [summary, outcome, unchecked]),
  ).toEqual([
    ['echo fine', 'ok', undefined],
    ['echo forbidden', 'ok', 'despite_refusal'],
    ['echo unannounced', 'ok', 'no_verdict'],
  ]);
  expect(await app.owner.inbox()).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ count: 1, message: expect.stringContaining('despite a refusal') }),
      expect.objectContaining({ count: 3, message: expect.stringContaining('ran unchecked') }),
    ]),
  );
});

test('an interrupted session keeps a screen, and a request approved too late does not read as approved', async ({
  app,
}) => {
  const prompt = 'echo "last\u2028words $((1 + 1))"\nnpm install --global ./no-such-folder';
  const session = await app.owner.launch({ projectId: await app.addProject(), prompt });
  const request = await session.waitForRequest();
  await eventually('a stored screen', async () =>
    inDatabase(app, (db) => db.prepare('SELECT 1 FROM LastScreen').get()),
  );
  process.kill(await app.keeperPid(session.id), 'SIGSTOP');
  await app.owner.post(`/api/inbox/${request.id}/decision`, { decision: 'approve' });

  await session.waitForState('interrupted');
  expect(await session.screen()).toContain('words 2');
  expect(await app.owner.inbox('done')).toMatchObject([{ id: request.id, status: 'withdrawn' }]);
});

test('a session that the database does not know is ended at start-up', async ({ app }) => {
  const session = await guardedSession(app);
  const { account } = await session.view();
  await app.stop();
  inDatabase(app, (db) => db.exec('DELETE FROM Session'));
  await app.serve();
  expect(processesOf(account)).toBe('');
  expect(existsSync(app.layout.session(session.id).folder)).toBe(false);
});
