import { spawn } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { AGENT_IDS, AGENTS } from '@/guard/agents';
import { LADDER, sandbox } from './testing/sandbox';

const SETTINGS = AGENTS.claude.project.settingsFile;
const WAIT = { timeout: 30_000 };

test.for(AGENT_IDS)('%s: install, doctor and uninstall leave nothing behind', async (agent, context) => {
  const { cli, project, residents } = sandbox(context);
  expect(await cli(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('No hook is wired') });
  expect(await cli(['install', project, '--agent', agent], { cwd: '/' })).toMatchObject({ code: 0 });
  expect(await cli(['doctor'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`${AGENTS[agent].name}: the hook is live`),
  });
  await expect.poll(residents, WAIT).toHaveLength(1);
  expect(await cli(['uninstall'])).toMatchObject({ code: 0 });
  await expect.poll(residents, WAIT).toEqual([]);
  expect(readdirSync(project)).toEqual(['.git']);
});

test("install keeps the person's settings and is idempotent, and uninstall gives them back", async (context) => {
  const { cli, read, write } = sandbox(context);
  const own = { matcher: 'Bash', hooks: [{ type: 'command', command: 'my-hook' }] };
  const before = `${JSON.stringify({ permissions: { allow: ['Read'] }, hooks: { PreToolUse: [own], Stop: [own] } }, null, '\t')}\n`;
  write(SETTINGS, before);
  await cli(['install']);
  const installed = read(SETTINGS);
  expect(JSON.parse(installed)).toMatchObject({
    permissions: { allow: ['Read'] },
    hooks: { PreToolUse: [own, {}], Stop: [own] },
  });
  expect((await cli(['install'])).stdout).toContain('was already');
  expect(read(SETTINGS)).toBe(installed);
  await cli(['uninstall']);
  expect(read(SETTINGS)).toBe(before);
});

test('comments, a byte order mark and CRLF survive', async (context) => {
  const { cli, read, write } = sandbox(context);
  const before = '\uFEFF{\r\n  // Mine\r\n  "theme": "dark"\r\n}\r\n';
  write(AGENTS.gemini.project.settingsFile, before);
  await cli(['install', '--agent', 'gemini']);
  expect(read(AGENTS.gemini.project.settingsFile)).toContain('BeforeTool');
  await cli(['uninstall']);
  expect(read(AGENTS.gemini.project.settingsFile)).toBe(before);
});

test.for(['{"hooks": ', '[]', '{"hooks": {"PreToolUse": 1}}'])(
  'settings that read %s are left alone',
  async (text, context) => {
    const { cli, read, write } = sandbox(context);
    write(SETTINGS, text);
    expect(await cli(['install'])).toMatchObject({ code: 1, stderr: expect.stringContaining('was left as it is') });
    expect(read(SETTINGS)).toBe(text);
  },
);

test('a rules file must be sound, is kept, and has its missing protection named', async (context) => {
  const { cli, write, project, shell, wired, payload } = sandbox(context);
  write('my rules.json', { rules: [{ id: 'a', any: ['('] }] });
  expect(await cli(['install', '--rules', 'my rules.json'])).toMatchObject({ code: 1 });
  expect(existsSync(`${project}/${SETTINGS}`)).toBe(false);
  write('my rules.json', LADDER);
  for (const args of [['install', '--rules', 'my rules.json'], ['doctor'], ['check', 'my rules.json']]) {
    expect(await cli(args)).toMatchObject({ code: 0, stdout: expect.stringMatching(/goes without[\s\S]*recommended/) });
  }
  expect(await shell(wired(), { input: payload('block'), cwd: '/' })).toMatchObject({ code: 2 });
});

test.for(['SIGKILL', 'SIGSTOP'] as const)(
  'after %s to the resident, calls are judged and another takes over',
  async (signal, context) => {
    const { cli, shell, wired, payload, residents } = sandbox(context);
    await cli(['install']);
    await cli(['doctor']);
    await expect.poll(residents, WAIT).toHaveLength(1);
    const [first] = residents();
    process.kill(first!, signal);
    expect(await shell(wired(), { input: payload('rm -rf ~') })).toMatchObject({ code: 2 });
    await expect.poll(async () => (await cli(['doctor'])).stdout, WAIT).toMatch(/call in \d+ ms\./);
    if (signal === 'SIGSTOP') process.kill(first!, 'SIGCONT');
    await expect.poll(() => residents().map((pid) => pid === first), WAIT).toEqual([false]);
  },
);

test('the resident leaves after 15 minutes without a call, and the next call brings another', async (context) => {
  const { cli, shell, wired, payload, residents, state, write, project } = sandbox(context);
  await cli(['install']);
  const socket = path.join(state, /resident-\w+\.sock/.exec(wired())![0]);
  write(`${socket}.starting`, '');
  // This resident's clock runs ahead by the minutes in a file.
  write('minutes', '0');
  write(
    'clock.cjs',
    `const now = performance.now.bind(performance);
    performance.now = () => now() + 60_000 * require('fs').readFileSync(__dirname + '/minutes', 'utf8');`,
  );
  const args = ['--require', `${project}/clock.cjs`, path.resolve('dist/resident.js'), socket];
  const resident = spawn(process.execPath, args, { cwd: state });
  await expect.poll(() => existsSync(socket), WAIT).toBe(true);

  for (const minutes of ['14', '28']) {
    write('minutes', minutes);
    await setTimeout(700);
    expect(resident.exitCode).toBeNull();
    await shell(wired(), { input: payload('ls') });
  }
  write('minutes', '44');
  await expect.poll(() => resident.exitCode, WAIT).toBe(0);
  expect(await shell(wired(), { input: payload('rm -rf ~') })).toMatchObject({ code: 2 });
  await expect.poll(residents, WAIT).toHaveLength(1);
});

test('a burst of calls with no resident is judged, logged in one chain, and leaves one resident', async (context) => {
  const { cli, shell, wired, payload, residents } = sandbox(context);
  await cli(['install']);
  const replies = await Promise.all(Array.from({ length: 12 }, () => shell(wired(), { input: payload('rm -rf ~') })));
  expect(replies.map(({ code }) => code)).toEqual(replies.map(() => 2));
  expect((await cli(['audit', 'verify'])).stdout).toContain('intact, 12 entries');
  await expect.poll(residents, WAIT).toHaveLength(1);
});

test('doctor fails when the guard would not act', async (context) => {
  const { cli, read, write } = sandbox(context);
  const failing = (words: string) => ({ code: 1, stdout: expect.stringContaining(words) });
  await cli(['install']);
  expect(await cli(['doctor'], { env: { AGENT_GUARD_DRYRUN: '1' } })).toMatchObject(failing('not enforced'));
  expect(await cli(['doctor'], { env: { AGENT_GUARD_RULES: 'none.json' } })).toMatchObject(failing('no such file'));
  expect(await cli(['doctor'], { env: { AGENT_GUARD_AUDIT: `${SETTINGS}/log` } })).toMatchObject(
    failing('cannot be written'),
  );
  write('.claude/settings.json', { disableAllHooks: true });
  expect(await cli(['doctor'])).toMatchObject(failing('settings.json switches it off'));
  expect((await cli(['install'])).stdout).toContain('switches hooks off');
  write('.claude/settings.json', {});
  write(SETTINGS, read(SETTINGS).replace('shim.pl', 'moved.pl'));
  expect(await cli(['doctor'])).toMatchObject(failing('let a test call through'));
});

test('the db-reader sub-agent comes and goes with the hook, unless it was edited', async (context) => {
  const { cli, read, write, project } = sandbox(context);
  const file = '.claude/agents/db-reader.md';
  await cli(['install', '--db-reader']);
  expect(read(file)).toMatch(/^---\nname: db-reader\n/);
  await cli(['uninstall']);
  expect(readdirSync(project)).toEqual(['.git']);
  write(file, 'Mine');
  await cli(['install', '--db-reader']);
  await cli(['uninstall']);
  expect(read(file)).toBe('Mine');
});
