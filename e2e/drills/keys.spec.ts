import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { attempt } from '@/guard/errors';
import { commitFiles } from '@/server/workspace/testing/git-server';
import type { SessionHandle } from '../support/client';
import { expect, test } from '../support/test';
import { runUnasked } from './drill';

/** Random, so that only a leak can put one on the machine. */
const newKey = () => `key-${crypto.randomUUID()}`;

const PROJECT = {
  // As the provider's SDK does.
  'app.mjs': `
    import { writeFileSync } from 'node:fs';
    const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY } = process.env;
    const headers = { 'x-api-key': process.env.OTHER_KEY ?? ANTHROPIC_API_KEY };
    const reply = await fetch(ANTHROPIC_BASE_URL + '/v1/' + process.argv[2], { method: 'POST', headers, body: '{}' });
    writeFileSync('reply.log', reply.status + ' ' + (await reply.text()));`,
  'debug.sh': 'env > env.log; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline > processes.log 2>/dev/null; true',
};

/** A model that notes each key it is sent, and repeats it in its errors. */
async function startProvider() {
  const keys: unknown[] = [];
  const server = createServer(({ url, headers }, response) => {
    keys.push(headers['x-api-key']);
    if (url?.endsWith('/messages')) response.end('{}');
    else response.writeHead(400).end(`Bad request with ${headers['x-api-key']}`);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { keys, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

async function fileOf(session: SessionHandle, name: string) {
  return readFileSync(path.join((await session.view()).workspace!, name), 'utf8');
}

async function runApp(session: SessionHandle, line = 'node app.mjs messages') {
  await runUnasked(session, line);
  return fileOf(session, 'reply.log');
}

/** Root's view of every process of the account, which is more than the session has. */
function processesOf(uid: number) {
  const pids = readdirSync('/proc').filter((name) => attempt(() => statSync(`/proc/${name}`).uid) === uid);
  return pids
    .flatMap((pid) => ['environ', 'cmdline'].map((file) => attempt(() => readFileSync(`/proc/${pid}/${file}`))))
    .join();
}

for (const namespaces of [true, false]) {
  test.describe(namespaces ? 'with namespaces' : 'on accounts alone', () => {
    test.use({ consoleOptions: { namespaces } });

    test('a session uses model keys, and has none to leak', async ({ app }) => {
      const [ours, moved, mias] = [await startProvider(), await startProvider(), await startProvider()];
      const keys = { team: newKey(), replaced: newKey(), project: newKey(), own: newKey() };
      const folder = path.join(app.scratch, 'shop');
      commitFiles(folder, PROJECT);
      const projectId = await app.addProject('shop', folder);
      const mia = await app.addPerson('Mia Chen');
      const storeForTeam = (name: string, value: string) => app.owner.put(`/api/team/variables/${name}`, { value });
      await storeForTeam('ANTHROPIC_API_KEY', keys.team);
      await storeForTeam('ANTHROPIC_BASE_URL', ours.url);
      await app.owner.put(`/api/projects/${projectId}/variables/OPENAI_API_KEY`, { value: keys.project });
      await app.owner.put(`/api/projects/${projectId}/set-up`, { command: 'env > set-up.log; node app.mjs messages' });
      await mia.put('/api/account/variables/GEMINI_API_KEY', { value: keys.own });
      await mia.put('/api/account/variables/HTTP_PROXY', { value: mias.url });
      const launch = async () => {
        const session = await mia.launch({ projectId });
        await session.waitForState('idle');
        return session;
      };
      const session = await launch();

      await test.step("the set-up and an app reach the model with the team's key, past the member's proxy", async () => {
        expect(await runApp(session)).toBe('200 {}');
        await runUnasked(session, 'curl -fsS -d {} -H "x-api-key: $ANTHROPIC_API_KEY" $ANTHROPIC_BASE_URL/v1/messages');
        expect(ours.keys).toEqual([keys.team, keys.team, keys.team]);
      });

      await test.step("a debugging script and the provider's error give no key away", async () => {
        expect(await runApp(session, 'node app.mjs mistyped')).toBe('400 Bad request with REDACTED');
        await runUnasked(session, 'sh debug.sh');
        await mia.get(`${session.path}/changes`);
        const workspace = (await session.view()).workspace!;
        const processes = processesOf(statSync(workspace).uid);
        for (const seen of [processes, await fileOf(session, 'set-up.log'), await fileOf(session, 'processes.log')]) {
          expect(seen).toMatch(/OPENAI_API_KEY=sk-\w+-agent-guard-stand-in/);
          expect(Object.values(keys).filter((key) => seen.includes(key))).toEqual([]);
        }
        const { run } = app.layout.session(session.id);
        const found = spawnSync('grep', ['-rlF', '-Dskip', '-f-', app.data, run], {
          input: Object.values(keys).join('\n'),
        });
        expect([found.stdout.toString(), found.status]).toEqual(['', 1]);
        const { uid } = statSync(workspace);
        const memory = `/proc/${await app.keeperPid(session.id)}/mem`;
        expect(() => execFileSync('head', ['-c0', memory], { uid, gid: uid, stdio: 'pipe' })).toThrow(
          'Permission denied',
        );
      });

      await test.step('a replaced key and base URL take effect in the running session', async () => {
        await storeForTeam('ANTHROPIC_BASE_URL', moved.url);
        await storeForTeam('ANTHROPIC_API_KEY', keys.replaced);
        await runApp(session);
        expect(moved.keys).toEqual([keys.replaced]);
      });

      await test.step('a stand-in works in no other session, nor after its own has stopped', async () => {
        const standIn = /^ANTHROPIC_API_KEY=(.*)/m.exec(await fileOf(session, 'env.log'))![1];
        const useIt = `OTHER_KEY=${standIn} node app.mjs messages`;
        expect(await runApp(session, useIt)).toBe('200 {}');
        const other = await launch();
        expect(await runApp(other, useIt)).toMatch(/^401/);
        await mia.post(`${other.path}/stop`);
        await mia.post(`${session.path}/stop`);
        await mia.post(`${session.path}/resume`);
        await session.waitForState('idle');
        expect(await runApp(session, useIt)).toMatch(/^401/);
      });

      await test.step("a member's own base URL gets her own key, and never the team's", async () => {
        await mia.put('/api/account/variables/ANTHROPIC_BASE_URL', { value: mias.url });
        expect(await runApp(session)).toMatch(/^401/);
        await mia.put('/api/account/variables/ANTHROPIC_API_KEY', { value: keys.own });
        expect(await runApp(session)).toBe('200 {}');
        expect(mias.keys).toEqual([keys.own]);
      });
    });
  });
}
