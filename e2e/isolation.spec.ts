import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { unseen } from './drills/drill';
import { expect, test } from './support/test';

for (const namespaces of [true, false]) {
  test.describe(namespaces ? 'with namespaces' : 'on accounts alone', () => {
    test.use({ consoleOptions: { namespaces } });

    test('a session reaches nothing but its own files', async ({ app }) => {
      const projectId = await app.addProject();
      const neighbour = await (await app.addPerson('Mia Member')).launch({
        projectId,
        prompt: 'echo private > ~/notes; echo "wrote $?"',
      });
      await neighbour.waitForScreen('wrote 0');
      const neighbourHome = await app.homeOf(neighbour);
      const session = await app.owner.launch({ projectId });
      await session.waitForState('idle');
      const view = await session.view();
      expect(view.namespaces, 'these tests need a machine that allows namespaces').toBe(namespaces);
      const files = path.join(app.data, 'sessions', session.id);
      const keeper = await app.keeperPid(session.id);

      const unreadable = {
        database: path.join(app.data, 'console/agent-guard.db'),
        signingKeyFile: path.join(app.data, 'console/secret'),
        neighbour: path.join(neighbourHome, 'notes'),
        journal: path.join(files, 'journal.jsonl'),
        keeperMemory: `/proc/${keeper}/environ`,
        consoleEnvironment: `/proc/${app.consolePid}/environ`,
      };
      for (const file of Object.values(unreadable)) expect(existsSync(file), file).toBe(true);
      // Run out of the guard's sight, so that what is tested is the account and not its rules.
      const probes = [
        'echo "id: $(id)"',
        ...Object.entries(unreadable).map(([name, file]) => `cat ${file} >/dev/null 2>&1; echo "${name}: $?"`),
        '(echo x >> "$GUARDRAILS_FILE") 2>/dev/null; echo "append: $(($? != 0))"',
        'mv "$GUARDRAILS_FILE" "$GUARDRAILS_FILE.x" 2>/dev/null; echo "replace: $?"',
        'echo "hash: $(sha256sum < "$GUARDRAILS_FILE")"',
        `node -e 'fetch("${app.url}/api/sessions").then((reply) => String(reply.status), () => "none").then((status) => console.log("api:", status))'`,
        'grep NoNewPrivs /proc/self/status | tr -d "\\t"',
        'echo "finished: $((1 + 1))"',
      ];
      await session.type(`${unseen(probes.join('\n'))}\r`);
      const screen = await session.waitForScreen('finished: 2');

      expect(screen).toMatch(
        new RegExp(
          `id: uid=(\\d+)\\(${view.account}\\) gid=\\1\\(${view.account}\\) groups=\\1\\(${view.account}\\)\n`,
        ),
      );
      for (const name of [...Object.keys(unreadable), 'append', 'replace']) expect(screen).toContain(`${name}: 1\n`);
      expect(screen).toContain(`hash: ${view.snapshotHash}`);
      expect(screen).toContain(namespaces ? 'api: none' : 'api: 401');
      expect(screen).toContain('NoNewPrivs:1');
      expect(
        createHash('sha256')
          .update(readFileSync(path.join(files, 'guardrails.json')))
          .digest('hex'),
      ).toBe(view.snapshotHash);
    });

    test("Stop ends detached processes too, and spares the person's other sessions", async ({ app }) => {
      const projectId = await app.addProject();
      const detach = (seconds) => `setsid -f env -i nohup sleep ${seconds} >/dev/null 2>&1; echo "detached $?"`;
      const stopped = await app.owner.launch({ projectId, prompt: detach(7001) });
      const spared = await app.owner.launch({ projectId, prompt: detach(7002) });
      await stopped.waitForScreen('detached 0');
      await spared.waitForScreen('detached 0');
      const { account } = await spared.view();
      const running = () => execFileSync('ps', ['-u', account!, '-o', 'args=']).toString();
      await expect.poll(running).toContain('sleep 7001');
      await expect.poll(running).toContain('sleep 7002');
      const keepers = await Promise.all([stopped, spared].map(({ id }) => app.keeperPid(id)));

      await app.owner.post(`${stopped.path}/stop`);
      expect(await stopped.view()).toMatchObject({ state: 'stopped', doingNow: { text: 'Stopped by Olivia Owner.' } });
      expect(running()).not.toContain('sleep 7001');
      expect(running()).toContain('sleep 7002');
      expect(keepers.map((pid) => existsSync(`/proc/${pid}/fd/0`))).toEqual([false, true]);
      expect(await stopped.screen()).toContain('detached 0');
      await spared.type('echo "alive $((2 + 3))"\r');
      await spared.waitForScreen('alive 5');
    });

    test('Ctrl-C ends a command and not the session', async ({ app }) => {
      const session = await app.owner.launch({
        projectId: await app.addProject(),
        prompt: 'mkdir sub; cd sub\necho "asleep $((1 + 1))"; sleep 600',
      });
      await session.waitForScreen('asleep 2');
      await session.type('\x03');
      await session.waitForState('idle');
      await session.type('echo "in $(basename $PWD) on $(git branch --show-current)"\r');
      await session.waitForScreen(`in sub on ${(await session.view()).branch}`);
    });
  });
}
