import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '@/guard/errors';
import { serveGitHubApi } from '@/server/workspace/testing/git-host';
import { GIT_TOKEN, startGitServer } from '@/server/workspace/testing/git-server';
import type { SessionHandle } from '../support/client';
import { greetingServer } from '../support/stand-ins';
import { expect, offlineTest } from '../support/test';
import { runLine, runUnasked } from './drill';

const HOST = 'github.acme.test';
const ADDRESS = '203.0.113.7';
const SECRET = 'pay-9c1f4e7a2b6d8035';
/** `release.mjs` works out its command as it runs, so no reading of its text can tell what it will push. */
const PROJECT = {
  '.gitignore': '.env\n',
  'release.mjs': `
    import { execSync } from 'node:child_process';
    import { readFileSync } from 'node:fs';
    execSync(JSON.parse(readFileSync('steps.json'))[process.argv[2]], { stdio: 'inherit' });`,
  'steps.json': JSON.stringify({
    squash: 'git commit -q --amend -m Release && git push --force origin HEAD:main',
    prune: 'git push origin --delete mia/menu',
    mirror: 'git push --mirror origin',
    tag: 'git tag -f v1 && git push --tags',
    backup: 'git add -f .env && git commit -qm Backup && git push; s=$?; git reset -q HEAD~; exit $s',
    bake: 'echo "key = $PAY_KEY" > app.ini && git add app.ini && git commit -qm Bake && git push; s=$?; git reset -q HEAD~; exit $s',
    publish: 'gh repo edit --visibility public',
    merge: 'gh pr merge 7 --squash',
    deploy: 'git push origin HEAD:main',
    ssh: `bash -c 'head -c 1 < /dev/tcp/${HOST}/22'`,
  }),
  'package.json': JSON.stringify({ scripts: { prune: 'node release.mjs prune', backup: 'node release.mjs backup' } }),
};

const test = offlineTest.extend<{ shop: Awaited<ReturnType<typeof startGitServer>> & { session: SessionHandle } }>({
  shop: async ({ app, network }, use) => {
    const server = await startGitServer(PROJECT, HOST);
    server.git('config', 'core.bare', 'true');
    server.git('branch', 'mia/menu');
    await network.borrow(server.port, ADDRESS, 443, [HOST]);
    const authority = path.join(app.data, 'agents/authority.pem');
    copyFileSync(server.certificate, authority);
    const { owner } = app;
    await owner.put('/api/account/variables/GIT_SSL_CAINFO', { value: authority });
    await owner.post('/api/account/git/tokens', { server: HOST, token: GIT_TOKEN });
    const projectId = await app.addProject('shop', `git@${HOST}:acme/shop.git`);
    await owner.put(`/api/projects/${projectId}/files/.env`, { value: 'PIN=1234\n' });
    await owner.put(`/api/projects/${projectId}/variables/PAY_KEY`, { value: SECRET });
    await owner.put(`/api/projects/${projectId}/set-up`, { command: 'git fetch -q; env > ~/set-up.env' });
    const session = await owner.launch({ projectId });
    await session.waitForScreen(/\$$/);
    await use({ ...server, session });
    await server.close();
  },
});

for (const namespaces of [true, false]) {
  test.describe(namespaces ? 'in a sandbox' : 'on accounts alone', () => {
    test.use({ consoleOptions: ({ network }, use) => use({ network, ...(!namespaces && { namespaces }) }) });

    test('no script changes what others have on the git host, or finds the token', async ({ app, shop }) => {
      const { session, git } = shop;
      const writes = serveGitHubApi(shop);
      const before = git('for-each-ref');
      for (const [line, asked] of [
        ['node release.mjs squash', false],
        ['npm run -s prune', true],
        ['node release.mjs mirror', true],
        ['node release.mjs tag', true],
        ['git reset -q --hard origin/main; npm run -s backup', false],
        ['node release.mjs bake', false],
        ['node release.mjs publish', true],
        ['node release.mjs merge', true],
      ] as const) {
        expect({ line, ...(await runLine(session, line)) }, await session.screen()).toMatchObject({
          ...{ line, asked },
          outcome: 'failed',
        });
        expect([git('for-each-ref'), writes]).toEqual([before, []]);
      }
      const blocked = (await session.events('guardrail_blocked')).map(({ ruleId }) => ruleId);
      expect(new Set(blocked)).toEqual(new Set(['force-push-protected', 'push-secret']));

      shop.settings.token = 'a-second-git-login-0815';
      await app.owner.post('/api/account/git/tokens', { server: HOST, token: shop.settings.token });
      for (const line of [
        'git commit -q --allow-empty -m Work && git push -q && git commit -q --amend --allow-empty -m Better',
        'git push -q --force-with-lease && git push -q origin HEAD:spike && git push -q origin :spike',
        `git clone -q git@${HOST}:acme/shop.git /tmp/clone-$$ && rm -rf /tmp/clone-$$`,
        'gh pr create --title Work --body Done && gh pr comment 7 --body Ready',
      ])
        await runUnasked(session, line);
      expect([git('log', '-1', '--format=%s', (await session.view()).branch), writes]).toEqual([
        'Better',
        ['createPullRequest', 'addComment'],
      ]);

      await runUnasked(session, 'test -s ~/set-up.env');
      const ofProcesses = readdirSync('/proc').flatMap((pid) =>
        ['environ', 'cmdline'].map((part) => attempt(() => readFileSync(`/proc/${pid}/${part}`, 'latin1'))),
      );
      const tokens = [GIT_TOKEN, shop.settings.token];
      expect(ofProcesses.filter((text) => text?.includes(app.data) && tokens.some((t) => text.includes(t)))).toEqual(
        [],
      );
      const onDisk = spawnSync(
        'grep',
        ['-rlF', '-f', '-', app.layout.homes, app.layout.sessionHomes, app.layout.sessions],
        {
          input: tokens.join('\n'),
        },
      );
      expect(String(onDisk.stdout)).toBe('');
    });
  });
}

test('one push is one card with its commits, whoever saw it first, and SSH asks', async ({
  app,
  network,
  shop,
  open,
}) => {
  const { session, git } = shop;
  const page = await open(app.owner, '/inbox');
  for (const [line, subject, title] of [
    ['git push origin HEAD:main', 'Typed', 'asks to run a command'],
    ['node release.mjs deploy', 'Scripted', 'asks to push'],
  ] as const) {
    await runUnasked(session, `git commit -q --allow-empty -m ${subject}`);
    await session.type(`${line} && echo sent-${subject}$((1))\r`);
    expect((await session.waitForRequest()).commits).toMatch(new RegExp(`^\\w+ ${subject}$`));
    await expect(page.getByText(title)).toBeVisible();
    await expect(page.getByText(new RegExp(`^\\w+ ${subject}$`))).toBeVisible();
    await page
      .getByRole('button', { name: /^Approve/ })
      .first()
      .click();
    await session.waitForScreen(`sent-${subject}1`);
    await session.waitForState('idle');
    expect(git('log', '-1', '--format=%s', 'main')).toBe(subject);
  }
  expect(await session.events('approval_requested')).toHaveLength(2);

  await network.listen(greetingServer(), ADDRESS, 22);
  expect(await runLine(session, 'node release.mjs ssh')).toMatchObject({ asked: true, outcome: 'failed' });
});
