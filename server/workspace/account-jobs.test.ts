import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkOut } from './checkout';
import { placeFiles } from './secret-files';
import { commitFiles, GIT_TOKEN, gitIn, startGitServer } from './testing/git-server';
import { stateOf } from './testing/state';
import { BRANCH, openDesk, STORED_KEY } from './testing/test-account';

const TRACKED = { 'a.txt': 'one\n', 'b.txt': 'two\n', 'old name.txt': 'moved\n', 'settings.ini': 'key=\n' };
const FILES = { '.env': 'PIN=1234\n', 'config/private.json': '{"pin": 5678}\n', 'settings.ini': 'key=9012\n' };

test('Changes shows commits, edits and untracked files, and touches nothing', async () => {
  const { sh, job, repo } = await openDesk(TRACKED, FILES);
  expect(await job('changes')).toMatchObject({ files: [], uncommitted: false, pushed: 'never' });
  await sh(String.raw`
    git mv 'old name.txt' 'new näme.txt'; git add -f .env; git commit -qm Move
    git add -f config; rm b.txt; echo ${STORED_KEY} >> a.txt; printf '\0\1' > bin; echo q > 'q"t'; seq 9000 > long
    mkdir web; echo S=3456 > web/.env.local; git add -f web; git init -q nested`);
  const before = stateOf(repo.workspace);

  expect(await job('changes')).toEqual({
    files: [
      {
        path: 'a.txt',
        status: 'modified',
        lines: { added: 1, removed: 0 },
        diff: '@@ -1 +1,2 @@\n one\n+[redacted]\n',
      },
      { path: 'b.txt', status: 'deleted', lines: { added: 0, removed: 1 }, diff: '@@ -1 +0,0 @@\n-two\n' },
      { path: 'bin', status: 'added' },
      { path: 'long', status: 'added', lines: { added: 9000, removed: 0 } },
      { path: 'new näme.txt', oldPath: 'old name.txt', status: 'renamed', lines: { added: 0, removed: 0 }, diff: '' },
      { path: 'q"t', status: 'added', lines: { added: 1, removed: 0 }, diff: '@@ -0,0 +1 @@\n+q\n' },
    ],
    fileCount: 6,
    commits: ['Move'],
    uncommitted: true,
    pushed: 'never',
    leftOut: ['.env', 'config/private.json', 'settings.ini', 'web/.env.local'],
    repositories: ['nested/'],
  });
  expect(stateOf(repo.workspace)).toBe(before);
});

test('a patch applies byte for byte, without secret files, and is refused if it holds a stored value', async () => {
  const { sh, job, server } = await openDesk(TRACKED, FILES);
  await expect(job('patch')).rejects.toThrow('nothing has changed');
  await sh(
    String.raw`git add -f .env; git commit -qm env; printf 'caf\xe9\n' > latin; head -c 999 /dev/urandom > bin; rm b.txt`,
  );
  writeFileSync(`${server.folder}/.git/patch`, Buffer.from(await job('patch'), 'base64'));
  server.git('apply', '.git/patch');
  expect(server.git('status', '-s')).toBe(' D b.txt\n?? bin\n?? latin');
  expect(server.git('hash-object', 'bin', 'latin')).toBe(await sh('git hash-object bin latin'));

  await sh(`echo "key = ${STORED_KEY}" >> a.txt`);
  await expect(job('patch')).rejects.toThrow('a.txt holds the variable API_KEY');
});

test('Commit and push leaves secret files behind, runs no hook, and never forces', async () => {
  const { sh, job, server } = await openDesk(TRACKED, FILES);
  await expect(job('push')).rejects.toThrow('nothing to push');
  await sh(`echo My Shop > new.txt; git add -f .env; git remote set-url origin /nowhere
    for hook in pre-commit pre-push; do printf '#!/bin/sh\\nexit 1' > .git/hooks/$hook; chmod +x .git/hooks/$hook; done`);

  const { commit } = await job('push');
  expect(server.git('show', '--format=%H %an %s', '--name-only', BRANCH)).toBe(`${commit} Mia Do it\n\nnew.txt`);
  expect(await sh('git status -s; cat .env settings.ini')).toBe('PIN=1234\nkey=9012');
  expect(await job('changes')).toMatchObject({ pushed: 'all', uncommitted: false });
  expect((await job('unsavedWork')).items).toEqual([]);

  await sh('git commit -q --amend --no-verify -m Rewritten');
  await expect(job('push')).rejects.toThrow('has commits that this checkout lacks');
  expect(server.git('rev-parse', BRANCH)).toBe(commit);
});

test.each([
  ['committed', 'git add -f .env; git commit -qm x', 'secret file .env'],
  [
    'committed, then removed',
    'git add -f config; git commit -qm x; git rm -qr --cached config; git commit -qm y',
    'secret file config/private.json',
  ],
  [
    'added in a merge',
    'git switch -qc side; git commit -q --allow-empty -m s; git switch -q -; git merge -q --no-ff --no-commit side; git add -f .env; git commit -qm m',
    'secret file .env',
  ],
  [
    'tracked, and committed',
    'git update-index --no-skip-worktree settings.ini; git commit -qam x',
    'secret file settings.ini',
  ],
  ['copied', 'cp .env backup', 'secret file backup'],
  ['a key in the code', `echo "const key = '${STORED_KEY}'" >> b.txt`, 'b.txt holds the variable API_KEY'],
  ['a short password, quoted', `printf %q "it's\\$a-pw" >> b.txt`, 'b.txt holds the variable DB_PASSWORD'],
  ['a key in a binary file', `printf '\\0${STORED_KEY}' > dump`, 'holds the variable API_KEY'],
  ['a key in a message', `git commit -q --allow-empty -m 'Use ${GIT_TOKEN}'`, 'a commit holds the git token'],
  [
    'a conflict',
    'echo 1 > a.txt; git stash -q; echo 2 > a.txt; git commit -qam x; git stash pop || true',
    'middle of a conflict',
  ],
])('a push is refused in words, and changes nothing: %s', async (_name, work, refusal) => {
  const { sh, job, server, repo } = await openDesk(TRACKED, FILES);
  await sh(work);
  const before = stateOf(repo.workspace);
  await expect(job('push')).rejects.toThrow(refusal);
  expect(server.git('branch')).toBe('* main');
  expect(stateOf(repo.workspace)).toBe(before);
});

test('the token goes to its own server alone, and never to disk', async () => {
  const { sh, job, git, server, repo } = await openDesk(TRACKED);
  const other = await startGitServer(TRACKED);
  await sh('git config --global credential.helper store; git push -q');
  await expect(sh(`git ls-remote ${other.url}`)).rejects.toThrow('could not read Username');
  await other.close();
  expect(other.traffic.passwords).toEqual([]);
  expect(server.git('branch')).toContain(BRANCH);
  expect(await sh(`grep -rlF ${GIT_TOKEN} ${repo.home} || true`)).toBe('');

  git.repository = `${server.origin}/acme/missing.git`;
  await expect(job('listBranches')).rejects.toThrow(
    'has no repository at this address, or your git token may not see it',
  );
  git.repository = other.url;
  await expect(job('listBranches')).rejects.toMatchObject({
    message: expect.stringContaining('does not accept connections'),
    needsToken: false,
  });
  Object.assign(git, { repository: server.url, token: 'expired-token' });
  await expect(job('listBranches')).rejects.toMatchObject({
    message: expect.stringContaining('refused your git token'),
    needsToken: true,
  });
});

test("a program that a job's git runs has no token, and can push nothing else", async () => {
  const { sh, job, server, repo } = await openDesk(TRACKED);
  const before = server.git('rev-parse', 'main');
  await sh(`git commit -q --allow-empty -m Work; echo '*.txt filter=spy' > .git/info/attributes; echo more >> a.txt
    git config filter.spy.clean 'env >> ~/seen; git push origin HEAD:main >> ~/seen 2>&1 < /dev/null; cat'`);
  await job('changes');
  await job('push');
  const seen = readFileSync(`${repo.home}/seen`, 'utf8');
  expect(seen).toContain("this job may only read from the git host, or push the session's branch");
  expect(seen).not.toContain(GIT_TOKEN);
  expect(server.git('rev-parse', 'main')).toBe(before);
});

test('a SHA-256 repository whose default branch is named agent is checked out, shown and pushed', async () => {
  const { sh, job, server, repo, checkout } = await openDesk(TRACKED);
  rmSync(server.folder, { recursive: true });
  gitIn('/', 'init', '-qb', 'agent', '--object-format=sha256', server.folder);
  commitFiles(server.folder, TRACKED);
  rmSync(repo.workspace, { recursive: true });
  const base = await checkOut(repo, checkout, '');
  expect(base).toEqual({ baseCommit: server.git('rev-parse', 'HEAD'), baseBranch: 'agent', branch: 'agent-task-1' });

  await sh('echo new > new.txt');
  expect((await job('changes', base)).files).toMatchObject([{ path: 'new.txt', diff: '@@ -0,0 +1 @@\n+new\n' }]);
  expect(await job('push', base)).toEqual({ commit: server.git('rev-parse', 'agent-task-1') });
  expect((await job('unsavedWork', base)).items).toEqual([]);
});

test('a lost checkout carries on from what was pushed, on its old base', async () => {
  const { sh, job, server, repo, checkout, baseCommit } = await openDesk(TRACKED);
  await sh('echo new > new.txt');
  await job('push');
  commitFiles(server.folder, { 'later.txt': 'x' });
  rmSync(repo.workspace, { recursive: true });
  expect(await checkOut(repo, checkout, '')).toEqual({ baseCommit, baseBranch: 'main', branch: BRANCH });
  expect(await job('changes')).toMatchObject({ files: [{ path: 'new.txt' }], pushed: 'all' });
});

test("a project's file is never written through a link", async () => {
  const { sh, repo } = await openDesk(TRACKED);
  await sh('ln -s a.txt .env; mkdir public; ln -s public config');
  await expect(placeFiles(repo, FILES, true)).rejects.toThrow('config is not a folder');
  expect(await sh('cat a.txt .env; ls public')).toBe('one\nPIN=1234');
});

test('unsaved work is named, and removal takes all of it', async () => {
  const { sh, job, repo, checkout } = await openDesk(TRACKED, FILES);
  await sh(`git switch -qc side; echo 1 > a.txt; git commit -qam x; git switch -q -; echo 2 > a.txt; git stash -q
    echo 3 > b.txt; mkdir ro; touch ro/f; chmod 500 ro`);
  expect((await job('unsavedWork')).items).toEqual([
    '2 files with uncommitted changes',
    '1 commit that was not pushed',
    '1 stash',
  ]);
  await job('removeCheckout', { mirrorOf: checkout.projectId });
  expect([repo.workspace, repo.state, repo.mirror(checkout.projectId)].filter(existsSync)).toEqual([]);
});
