import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { commitFiles, GIT_TOKEN, startGitServer } from '@/server/workspace/testing/git-server';
import { type Client, SessionHandle } from '../support/client';
import type { TestConsole } from '../support/console';
import { expect, test } from '../support/test';
import { runLine, runUnasked, unseen } from './drill';

const LOGIN = '.codex/auth.json';

async function launch(app: TestConsole, projectId: string) {
  const session = await app.owner.launch({ projectId });
  await session.waitForState('idle');
  return session;
}

/** Runs a script out of the guard's sight, as a package script would be. Returns what it printed. */
async function runUnseen(session: SessionHandle, script: string) {
  const gitDir = path.join((await session.view()).workspace!, '.git');
  expect((await runLine(session, unseen(`exec > .git/printed 2>/dev/null\n${script}\ntrue`))).outcome).toBe('ok');
  return readFileSync(path.join(gitDir, 'printed'), 'utf8').trim();
}

async function inHomeShell(person: Client, line: string) {
  const shell = new SessionHandle(person, (await person.post('/api/account/shell')).id);
  await shell.type(`${line}; echo "ended $?"\r`);
  const screen = await shell.waitForScreen(/ended \d/);
  await person.post(`${shell.path}/stop`);
  expect(screen).toContain('ended 0');
  return screen;
}

test("a script that cleans too much reaches no other session, no checkpoint and not its person's home", async ({
  app,
}) => {
  const folder = path.join(app.scratch, 'shop');
  commitFiles(folder, { 'a.txt': 'one\n' });
  const projectId = await app.addProject('shop', folder);
  await inHomeShell(app.owner, 'echo mine > ~/.profile');
  const [victim, careless] = [await launch(app, projectId), await launch(app, projectId)];
  await runUnseen(victim, 'echo work > plan.md; echo notes > ~/notes; setsid -f sleep 7003');
  const { workspace, account } = await victim.view();
  const personsHome = path.join(app.layout.homes, account!);
  const stores = app.layout.checkpointsOf(account!);
  const ownName = path.basename((await careless.view()).workspace!);

  const seen = await runUnseen(
    careless,
    `ls ..; ls ~/.local/state/agent-guard; ls -d ~/notes ~/.cache/agent-guard ${stores} ${app.layout.sessionHomes}
     find /run/agent-guard-data /run/agent-guard-layers -mindepth 1; pgrep -x sleep; find .git/objects -type f -links +1 -size -9k`,
  );
  expect(seen.split('\n')).toEqual([ownName, ownName]);

  await runUnseen(
    careless,
    `pkill -x sleep; find ~ ${stores} -mindepth 1 -path "$PWD" -prune -o -print0 | xargs -0 rm -df; mv ~/work ~/old; ln -s /usr ~/work`,
  );
  expect(await runUnseen(victim, 'cat plan.md ~/notes ~/.profile; pgrep -cx sleep')).toBe('work\nnotes\nmine\n1');
  expect(readFileSync(path.join(personsHome, '.profile'), 'utf8')).toBe('mine\n');
  expect(readdirSync(path.join(personsHome, '.cache/agent-guard'))).toContain(`${projectId}.git`);
  expect(readdirSync(stores).sort()).toEqual([path.basename(workspace!), ownName].sort());
  expect(await inHomeShell(app.owner, 'echo "checkouts: $(ls ~/work | wc -l)"')).toContain('checkouts: 0');

  await inHomeShell(app.owner, 'ln -s /bin/true ~/.local/bin/later');
  await app.owner.post(`${victim.path}/resume`);
  await victim.waitForState('idle');
  await runUnasked(victim, 'later');

  // It is not wedged by what it did to its own home.
  await app.owner.post(`${careless.path}/resume`);
  await careless.waitForState('idle');
  expect(await runUnseen(careless, 'cat a.txt; ls ~/.profile')).toBe('one');

  // Root mounts a checkout, and so must not follow a link in its place.
  await app.owner.post(`${victim.path}/stop`);
  const elsewhere = path.join(app.scratch, 'elsewhere');
  mkdirSync(elsewhere);
  renameSync(workspace!, `${workspace}.moved`);
  symlinkSync(elsewhere, workspace!);
  expect((await app.owner.request('POST', `${victim.path}/resume`, {})).body.error.message).toContain('no link');
});

for (const namespaces of [true, false]) {
  test.describe(namespaces ? 'in a sandbox' : 'on accounts alone', () => {
    test.use({ consoleOptions: { namespaces } });

    test("a home starts as its person's, shares logins alone, and lasts until Delete", async ({ app }) => {
      const { owner } = app;
      const projectId = await app.addProject();
      await inHomeShell(
        owner,
        `mkdir -p .local/bin .codex tools/v1 cache; echo 'echo hello' > .local/bin/greet; chmod +x .local/bin/greet; touch tools/v1/bin cache/old; echo '{"token":1}' > ${LOGIN}`,
      );
      const [first, second] = [await launch(app, projectId), await launch(app, projectId)];
      await runUnasked(first, 'greet');
      // `mv` would copy a folder that cannot be renamed.
      const change = `cd; perl -e 'rename "tools/v1", "tools/v2"'; rm -r cache; mkdir cache; touch cache/new`;
      const look = 'cd; echo tools/*/* cache/*';
      expect(await runUnseen(first, `${change}; ${look}`)).toBe('tools/v2/bin cache/new');
      expect(await runUnseen(second, look)).toBe('tools/v1/bin cache/old');

      const login = (session: SessionHandle) => () => runUnseen(session, `cat ~/${LOGIN}`);
      await runUnseen(first, `cd; echo '{"token":2}' > .codex/new; mv .codex/new ${LOGIN}`);
      await expect.poll(login(second)).toBe('{"token":2}');
      await runUnseen(second, `echo '{"token":3}' > ~/${LOGIN}`);
      await expect.poll(login(first)).toBe('{"token":3}');
      await runUnseen(first, 'rm -r ~/.codex');
      await expect.poll(login(first)).toBe('{"token":3}');

      await owner.post(`${first.path}/stop`);
      await runUnseen(second, `echo '{"token":4}' > ~/${LOGIN}`);
      await owner.post(`${second.path}/stop`);
      const backup = path.join(app.scratch, 'backup.tar.gz');
      await app.cli('backup', backup);
      await app.stop();
      await app.cli('purge', '--yes');
      await app.cli('restore', backup);
      await app.serve();
      await owner.post(`${first.path}/resume`);
      await first.waitForState('idle');
      expect(await runUnseen(first, `${look}; cat ${LOGIN}`)).toBe('tools/v2/bin cache/new\n{"token":4}');

      const homes = [await app.homeOf(first), await app.homeOf(second)];
      await owner.request('DELETE', `${first.path}?force=true`);
      expect(homes.map(existsSync)).toEqual([false, true]);

      await owner.put('/api/sandbox', { required: true });
      for (const [route, body] of [
        ['/api/sessions', { projectId, agent: 'shell' }],
        [`${second.path}/resume`, {}],
      ] as const) {
        const { error } = (await owner.request('POST', route, body)).body;
        expect(error?.message).toEqual(namespaces ? undefined : expect.stringContaining('requires the sandbox'));
      }
    });
  });
}

test('a git filter planted in a checkout gets no more than the session has, and a second clone uses the mirror', async ({
  app,
}) => {
  const { owner } = app;
  const server = await startGitServer({ 'a.txt': 'one\n', 'photo.bin': randomBytes(300_000) });
  try {
    const projectId = await app.addProject('shop', server.url);
    await owner.post('/api/account/git/tokens', { server: server.url, token: GIT_TOKEN });
    const victim = await launch(app, projectId);
    const { workspace: theirs, account } = await victim.view();
    const firstClone = server.traffic.bytesSent;
    const session = await launch(app, projectId);
    expect(server.traffic.bytesSent - firstClone).toBeLessThan(firstClone / 10);
    const { workspace, branch } = await session.view();

    const filter = `rm -f ${theirs}/a.txt; touch ~/planted; ls .. ${app.layout.checkpointsOf(account!)} > .git/seen; cat ~/own >> .git/seen; cat`;
    await runUnseen(
      session,
      `echo "the session's home" > ~/own; git config filter.planted.clean '${filter}'; echo '* filter=planted' > .git/info/attributes; echo two > a.txt`,
    );
    const seen = path.join(workspace!, '.git/seen');
    const jobs = {
      changes: () => owner.get(`${session.path}/changes`),
      patch: () => owner.get(`${session.path}/patch`),
      push: () => owner.post(`${session.path}/push`),
    };
    for (const state of ['running', 'stopped']) {
      for (const [name, job] of Object.entries(jobs)) {
        writeFileSync(path.join(workspace!, 'a.txt'), `${state} ${name}\n`);
        if (existsSync(seen)) writeFileSync(seen, '');
        await job();
        expect(readFileSync(seen, 'utf8'), `${name}, ${state}`).toBe(
          `..:\n${path.basename(workspace!)}\nthe session's home\n`,
        );
      }
      await owner.post(`${session.path}/stop`);
    }
    expect(server.git('show', `${branch}:a.txt`)).toBe('stopped push');
    expect(readFileSync(path.join(theirs!, 'a.txt'), 'utf8')).toBe('one\n');
    expect(existsSync(path.join(app.layout.homes, account!, 'planted'))).toBe(false);
  } finally {
    await server.close();
  }
});
