import { once } from 'node:events';
import { readFileSync, statSync, truncateSync } from 'node:fs';
import { getPriority } from 'node:os';
import { eventually } from './support/client';
import { expect, test } from './support/test';
import { callHook } from './support/traffic';

const residentMb = (pid) => Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmRSS:\s+(\d+)/)![1]) / 1024;

function watch(person, session) {
  const messages = [];
  const socket = person
    .socket(`${session.path}/terminal`)
    .on('message', (data) => messages.push(JSON.parse(data.toString())));
  const shown = (from = 0) =>
    messages
      .slice(from)
      .map((message) => message.content ?? message.data ?? '')
      .join('');
  return { socket, messages, shown };
}

test.describe('with low limits', () => {
  test.use({ consoleOptions: { env: { AGENT_GUARD_MAX_SESSIONS: '2', AGENT_GUARD_MAX_PROCESSES: '200' } } });

  test('sessions and processes past the limit are refused in words, for that person alone', async ({ app }) => {
    const projectId = await app.addProject();
    const launch = () => app.owner.request('POST', '/api/sessions', { projectId, agent: 'shell' });
    const replies = await Promise.all([launch(), launch(), launch()]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 429]);
    expect(replies.find(({ status }) => status === 429)!.body.error.message).toContain('AGENT_GUARD_MAX_SESSIONS');

    const mia = await app.addPerson('Mia Member');
    const fork = `perl -e 'my $n; while (defined(my $pid = fork)) { $pid or sleep 600, exit; last if ++$n > 400 } print "forked $n\\n"; sleep 600'`;
    const greedy = await mia.launch({ projectId, prompt: fork });
    const forked = Number((await greedy.waitForScreen(/forked \d+/)).match(/forked (\d+)/)![1]);
    expect(forked).toBeLessThan(200);
    expect(await mia.request('POST', '/api/sessions', { projectId, agent: 'shell' })).toMatchObject({
      status: 429,
      body: { error: { message: expect.stringContaining('AGENT_GUARD_MAX_PROCESSES') } },
    });
    await mia.post(`${greedy.path}/stop`);
    await (await mia.launch({ projectId })).waitForState('idle');
  });
});

test('agents and set-up commands run at a lower priority than their keeper and the console', async ({ app }) => {
  const projectId = await app.addProject();
  const tell = (who) => `echo "${who} $(nice) $(cut -d ' ' -f 3 /proc/self/autogroup)"`;
  await app.owner.put(`/api/projects/${projectId}/set-up`, { command: tell('set-up') });
  const session = await app.owner.launch({ projectId, prompt: tell('agent') });
  const screen = await session.waitForScreen(/^agent -?\d/m);
  for (const pid of [app.consolePid, await app.keeperPid(session.id)]) {
    expect(readFileSync(`/proc/${pid}/autogroup`, 'utf8')).toContain('nice -10');
    for (const who of ['set-up', 'agent']) expect(screen).toContain(`${who} ${getPriority(pid) + 10} 0`);
  }
  await session.type('echo "command $(ps -o class= $$), shell $(ps -o class= $PPID)" | tr -s " "\r');
  await session.waitForScreen('command IDL, shell TS');
});

test('a flood of output and a viewer who never reads hold up nobody', async ({ app }) => {
  const projectId = await app.addProject();
  const loud = await app.owner.launch({ projectId });
  const quiet = await app.owner.launch({ projectId });
  const [stuck, reading] = [watch(app.owner, loud), watch(app.owner, loud)];
  await eventually('both viewers', async () => stuck.messages.length > 0 && reading.messages.length > 0);
  stuck.socket.pause();

  await loud.type('yes "$(printf %0100d 0)" | head -c 14000000; echo "flooded $?"\r');
  await quiet.type('echo "calm $((1 + 1))"\r');
  await quiet.waitForScreen('calm 2');
  expect(reading.shown()).not.toContain('flooded 0');
  await eventually('the end of the flood', async () => reading.shown(-20).includes('flooded 0'), 150_000);
  expect(residentMb(await app.keeperPid(loud.id))).toBeLessThan(150);

  stuck.socket.resume();
  await eventually('a fresh screen', async () =>
    stuck.messages.some(({ type, content }) => type === 'screen' && content.includes('flooded 0')),
  );
  expect(stuck.shown().length).toBeLessThan(12_000_000);
  for (const { socket } of [stuck, reading]) socket.close();
});

test('binary output fills no log, and a log that is huge all the same does not stop Stop', async ({ app }) => {
  const prompt = 'head -c 1000000 /dev/urandom; printf "\\033c"; echo "flooded $?"';
  const session = await app.owner.launch({ projectId: await app.addProject(), prompt });
  await session.waitForScreen('flooded 0');
  const { log } = app.layout.session(session.id);
  expect(statSync(log).size).toBe(0);

  // Sparse, so it takes no room.
  truncateSync(log, 3e9);
  await expect.poll(() => statSync(log).size, { timeout: 30_000 }).toBe(0);
  process.kill(await app.keeperPid(session.id), 'SIGSTOP');
  truncateSync(log, 3e9);
  await app.owner.post(`${session.path}/stop`);
  await session.waitForState('stopped');
});

test("a flood of hook calls delays no other session's events, and its journal empties", async ({ app }) => {
  const projectId = await app.addProject();
  const flood = `perl -MIO::Socket::UNIX -e 'for (1..20000) { my $s = IO::Socket::UNIX->new($ARGV[0]) or next; my $p = qq({"tool_name":"Bash","tool_use_id":"c$_","tool_input":{"command":"echo $_"}}); print $s pack("NN", 0, length $p), $p; <$s> } print "sent all\\n"'`;
  const [loud, quiet] = [await app.owner.launch({ projectId }), await app.owner.launch({ projectId })];
  await loud.type(`${flood} ${app.layout.session(loud.id).hookSocket}\r`);
  await eventually('the flood', async () => (await app.owner.get(`${loud.path}/events?limit=200`)).next);

  expect(await callHook(app, quiet.id, 'rm -rf /usr')).toMatchObject({ code: 2 });
  await expect.poll(() => app.owner.inbox(), { timeout: 5000 }).toMatchObject([{ kind: 'block', sessionId: quiet.id }]);
  await eventually('the end of the flood', async () => /^sent all$/m.test(await loud.screen()), 150_000);
  await eventually('an empty journal', async () => statSync(app.layout.session(loud.id).journal).size === 0);
  expect(await loud.events('tool_call')).toHaveLength(20_001);
});

test("several people watch one terminal, and an owner's typing is audited", async ({ app }) => {
  const mia = await app.addPerson('Mia Member');
  const session = await mia.launch({ projectId: await app.addProject() });
  const [hers, owners] = [watch(mia, session), watch(app.owner, session)];
  await Promise.all([once(hers.socket, 'message'), once(owners.socket, 'message')]);
  const typing = async () => (await app.owner.get('/api/audit?action=session.typed')).items;

  hers.socket.send(JSON.stringify({ type: 'input', data: 'echo "mia $((1 + 1))"\r' }));
  await expect.poll(owners.shown).toContain('mia 2');
  expect(await typing()).toEqual([]);
  owners.socket.send(JSON.stringify({ type: 'input', data: 'echo "olivia $((2 + 2))"\r' }));
  await expect.poll(hers.shown).toContain('olivia 4');
  expect(await typing()).toMatchObject([{ actorName: 'Olivia Owner', sessionId: session.id }]);
  for (const { socket } of [hers, owners]) socket.close();
});
