import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { serveLfs } from '../../workspace/testing/git-host';
import { commitFiles, GIT_TOKEN, gitIn } from '../../workspace/testing/git-server';
import { OwnBranches } from './own-branches';
import { BRANCH, guardedCheckout, HOST, STORED_KEY } from './testing/guarded-checkout';

const COMMIT = 'echo $RANDOM >> a.txt; git commit -qam Work;';
const REWRITE = 'git commit -q --amend -m Rewritten;';
/** Past git's buffer, so that it is sent in chunks, after a trial request. */
const LARGE = 'head -c 3000000 /dev/urandom > large.bin; git add large.bin; git commit -qm Large;';

test("the session's own branches pass, rewritten or not, and remotes keep their host's name", async () => {
  const { sh, server, cards, calls, repo } = await guardedCheckout();
  await sh(`${LARGE} git push -q -o ci.skip; ${REWRITE} git push -qf
    git push -q origin HEAD:extra HEAD:gone; ${COMMIT} ${REWRITE} git push -q origin +HEAD~2:extra :gone`);
  expect(server.git('log', '-1', '--format=%s', BRANCH)).toBe('Rewritten');
  expect(server.git('branch', '--format=%(refname:short)')).toBe(`${BRANCH}\nextra\nmain\nmia/menu`);
  expect(cards).toEqual([]);
  expect(calls[0]?.call).toMatchObject({ tool: 'Push', input: { command: `git push -o ci.skip origin ${BRANCH}` } });
  expect(await sh('git remote -v')).toContain(`//${HOST}/acme/shop.git (push)`);
  const resumed = new OwnBranches(repo.store, BRANCH);
  expect(['extra', 'gone', 'mia/menu'].map((name) => resumed.has(`refs/heads/${name}`))).toEqual([true, false, false]);
});

test.each([
  ['git push -f origin HEAD:main', REWRITE, 'overwrites the history of main'],
  ['git push origin :main', '', 'deletes main'],
  ['git push origin HEAD HEAD:new +HEAD:main', `${REWRITE} ${LARGE}`, 'overwrites the history of main'],
])('%s is blocked, as the server would refuse it', async (push, work, reason) => {
  const { sh, refs, cards } = await guardedCheckout();
  const before = refs();
  const said = await sh(`${work} ${push} 2>&1 || echo failed`);
  expect(said).toContain(`remote: agent-guard blocked this call (force-push-protected): It ${reason}`);
  expect(said).toMatch(/\[remote rejected\].*main \(agent-guard: force-push-protected\)[\s\S]*failed$/);
  expect([refs(), cards]).toEqual([before, []]);
});

test.each([
  ['git push origin HEAD:main', 'It pushes to main.'],
  ['git push origin HEAD:production', 'It pushes to production.'],
  ['git push origin HEAD HEAD:mia/menu', 'It moves the branch mia/menu'],
  ['git push origin :mia/menu', 'It deletes the branch mia/menu'],
  ['git tag v1; git tag v2; git push --tags', 'It creates the tag v1.'],
  ['git push origin HEAD:refs/notes/x', 'It creates refs/notes/x.'],
  [`git push https://${HOST}/acme/other.git`, "which is not this project's repository"],
])('%s asks once, and only an approval sends it', async (push, detail) => {
  const { sh, server, cards, refs, approveAll } = await guardedCheckout();
  gitIn(server.root, 'init', '-q', '--bare', 'acme/other.git');
  const state = () => refs() + gitIn(`${server.root}/acme/other.git`, 'for-each-ref');
  const before = state();
  await expect(sh(`${COMMIT} ${push}`)).rejects.toThrow('remote: Mia rejected it.');
  expect(state()).toBe(before);
  expect(cards).toHaveLength(1);
  expect(cards[0]?.asks[0]?.findings[0]?.detail).toContain(detail);
  if (!push.includes(' :')) expect(cards[0]?.commits).toMatch(/^\w+ Work$/);
  approveAll();
  await sh(push.replace(/.*; /, ''));
  expect(state()).not.toBe(before);
});

test('the settings of the rules count, and so does a rule about the command', async () => {
  const rules = [
    { id: 'push-protected', action: 'nudge' },
    { id: 'force-push-protected', options: { branches: ['mia/*'] } },
    { id: 'no-staging', tool: 'Bash', action: 'deny', any: ['git push.* staging'], message: 'Not staging.' },
  ];
  const { sh } = await guardedCheckout({ rules });
  expect(await sh(`${COMMIT} git push origin HEAD:main 2>&1`)).toContain(
    'remote: agent-guard (push-protected): Push to',
  );
  await expect(sh('git push origin :mia/menu')).rejects.toThrow('force-push-protected');
  await expect(sh('git push origin HEAD:staging')).rejects.toThrow('Not staging.');
});

test('a dry run records what would be stopped', async () => {
  const { sh, server, calls } = await guardedCheckout({ dryRun: true });
  await sh(`${REWRITE} git push -qf origin HEAD:main`);
  expect(server.git('log', '--format=%s', 'main')).toBe('Rewritten');
  expect(calls).toMatchObject([{ waived: 'dry_run', call: { input: { change: 'rewrite' } } }]);
});

test('an approved command is not asked about again, but covers only what it says', async () => {
  const { sh, server, cards, warden, approveCommand } = await guardedCheckout();
  await sh(`${COMMIT} git tag -am Release v1`);
  const call = approveCommand('git push --follow-tags origin HEAD:main && ./release.sh');
  expect(await warden.commitsOf(call)).toMatch(/^\w+ Work$/);
  await expect(sh(`git push origin ':mia/menu'`)).rejects.toThrow('rejected it');
  cards.length = 0;
  await sh('git push -q --follow-tags origin HEAD:main');
  expect([server.git('log', '-1', '--format=%s', 'main'), server.git('tag'), cards]).toEqual(['Work', 'v1', []]);
  await expect(sh(`${COMMIT} git push origin HEAD:main`)).rejects.toThrow('rejected it');
});

test('git waits for a person whatever its speed limit, and its end withdraws the request', async () => {
  const { sh, server, person } = await guardedCheckout();
  await sh(`${LARGE} git config http.lowSpeedLimit 1000; git config http.lowSpeedTime 1`);
  const withdrawn = new Promise<void>((resolve) => {
    person.decide = async (signal) => {
      await sh('kill -- -$(cat ~/pid)');
      if (!signal.aborted) await once(signal, 'abort');
      resolve();
      return { runs: false, reason: 'It was cancelled.' };
    };
  });
  await expect(sh('echo $$ > ~/pid; git push origin HEAD:main')).rejects.toThrow();
  await withdrawn;
  person.decide = () => setTimeout(7000, { runs: true, remember: false });
  expect(await sh('git push origin HEAD:main 2>&1')).toContain('remote: agent-guard: waiting for a person');
  expect(server.git('log', '-1', '--format=%s', 'main')).toBe('Large');
});

const CLONE = `git clone -q https://${HOST}/acme/shop.git ~/clone; cd ~/clone; git switch -qc fix;`;
test.each([
  ['echo A=1 > .env; git add -f .env; git commit -qm x; git rm -q .env; git commit -qm y', 'secret file .env'],
  ['cp config/private.json copy; git add copy; git commit -qm x', 'secret file copy'],
  [`${LARGE} echo ${STORED_KEY} >> large.bin; git commit -qam x`, 'large.bin holds the variable API_KEY'],
  [`git commit -q --allow-empty -m ${STORED_KEY}`, 'a commit holds the variable API_KEY'],
  [`${CLONE} echo ${STORED_KEY} >> a.txt; git commit -qam x`, 'a.txt holds the variable API_KEY'],
])('a secret is refused by its file: %s', async (work, refusal) => {
  const { sh, refs } = await guardedCheckout();
  const before = refs();
  await expect(sh(`${work}; git push origin HEAD`)).rejects.toThrow(refusal);
  expect(refs()).toBe(before);
});

test('a shallow clone that is ahead of the checkout is judged too', async () => {
  const { sh, server, cards } = await guardedCheckout();
  server.git('config', 'core.bare', 'false');
  commitFiles(server.folder, { 'later.txt': 'line\n'.repeat(999) });
  server.git('config', 'core.bare', 'true');
  await sh(`git clone -q --depth 1 git@${HOST}:acme/shop.git ~/clone; cd ~/clone
    echo x >> later.txt; git commit -qam Thin; git push -q origin HEAD:fix`);
  await expect(sh(`cd ~/clone; ${COMMIT} git push origin HEAD:main`)).rejects.toThrow('rejected it');
  expect(cards[0]?.commits).toMatch(/^\w+ Work\n\w+ Thin$/);
});

test.each([{}, { NO_PROXY: '.acme.test' }])('submodules and Git LFS work without the token: %j', async (variables) => {
  const { sh, server, repo } = await guardedCheckout({ variables });
  const files = serveLfs(server);
  commitFiles(`${server.root}/acme/lib.git`, { 'lib.c': 'lib\n' });
  const said = await sh(`exec 2>&1; export GIT_TRACE=1 GIT_CURL_VERBOSE=1 LFS_DEBUG_HTTP=1
    git lfs install; git lfs track '*.psd'; echo picture > a.psd
    git submodule add ../lib.git near; git submodule add git@${HOST}:acme/lib.git far
    git add .; git commit -qm Assets; git push -q
    git clone -q --recurse-submodules -b ${BRANCH} https://${HOST}/acme/shop.git ~/clone`);
  expect([...files.values()].map(String)).toEqual(['picture\n']);
  expect(await sh('cd ~/clone; cat a.psd near/lib.c far/lib.c')).toBe('picture\nlib\nlib');
  for (const form of [GIT_TOKEN, btoa(`x-access-token:${GIT_TOKEN}`)]) expect(said).not.toContain(form);
  expect(await sh(`env > ~/env; grep -rlF ${GIT_TOKEN} ${repo.home} || true`)).toBe('');
});

test('a replaced token counts at once, a redirect is not followed, and the port needs the stand-in', async () => {
  const { sh, server, gateway, route, dialled } = await guardedCheckout();
  server.settings.token = 'the-new-token';
  await expect(sh('git fetch')).rejects.toThrow(`remote: agent-guard: ${HOST} refused the git token`);
  gateway.setToken('the-new-token');
  await sh('git fetch');

  server.handlers.push(({ url = '' }, response) => {
    const [, name, rest] = /^\/acme\/(renamed|moved)\.git(.*)/.exec(url) ?? [];
    const origin = name === 'renamed' ? server.origin : 'http://elsewhere.test';
    return Boolean(name && response.writeHead(301, { location: `${origin}/acme/shop.git${rest}` }).end());
  });
  expect(await sh(`git ls-remote https://${HOST}/acme/renamed.git`)).toContain('refs/heads/main');
  await expect(sh(`git ls-remote https://${HOST}/acme/moved.git`)).rejects.toThrow(`Only ${HOST} is reached this way`);
  expect(new Set(dialled)).toEqual(new Set([HOST]));

  const asked = server.traffic.passwords.length;
  expect((await fetch(`${route.proxy}/acme/shop.git/info/refs?service=git-upload-pack`)).status).toBe(403);
  expect(server.traffic.passwords).toHaveLength(asked);
});
