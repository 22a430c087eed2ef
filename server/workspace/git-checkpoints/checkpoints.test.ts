import { existsSync, readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkOut } from '../checkout';
import { stateOf } from '../testing/state';
import { openDesk, STORED_KEY } from '../testing/test-account';
import { saveCheckpoint } from './save';

const TRACKED = { 'a.txt': 'one\n', 'b.txt': 'two\n', 'src/c.txt': 'three\n', '.gitignore': 'built/\n' };
const WIPE = 'git reset -q --hard; git clean -qfd';
const FORGET = 'git reflog expire --expire=now --all; git gc -q --prune=now';

async function restore(account, checkpoint) {
  return (await account.job('restore', { checkpoint })).previous;
}

test.each([
  [
    'edits, deletions and untracked files',
    'echo more >> a.txt; rm b.txt; mkdir -p n/e; head -c 5000 /dev/urandom > n/e/w.bin',
    WIPE,
  ],
  ['an edit of the same size, at once', 'echo ONE > a.txt', WIPE],
  ['permissions', 'chmod 755 a.txt; echo x >> b.txt; chmod 600 b.txt; echo k > key; chmod 400 key', WIPE],
  ['links', 'ln -s a.txt near; ln -s /nowhere far; rm b.txt; ln -s a.txt b.txt', WIPE],
  ['a folder that became a link', 'mv src real; ln -s real src', WIPE],
  ['files and folders that swapped', 'rm -r src a.txt; echo f > src; mkdir a.txt; echo g > a.txt/g', WIPE],
  ['odd names', String.raw`for n in $'caf\xe9' $'line\nbreak' '-rf' ':(top)*' 'ü "q"'; do echo x > "./$n"; done`, WIPE],
  [
    'an index unlike both sides',
    'echo staged > a.txt; git add a.txt; echo later > a.txt; echo i > i; git add -N i',
    `${WIPE}; ${FORGET}`,
  ],
  ['a force-added ignored file', 'mkdir built; echo x > built/x; git add -f built/x', WIPE],
  [
    'line ends under autocrlf',
    String.raw`git config core.autocrlf true; printf 'x\r\ny\n' > a.txt; printf 'lf\n' > lf`,
    WIPE,
  ],
  [
    'attributes and filters',
    String.raw`git config filter.up.clean 'tr a-z A-Z'; echo '*.txt text eol=crlf ident filter=up' > .gitattributes; printf 'low $Id: x $\n' > a.txt`,
    WIPE,
  ],
  [
    'cleared stashes',
    'echo 1 > a.txt; git stash -q; echo 2 > u; git stash push -qum second',
    `git stash clear; ${FORGET}`,
  ],
  [
    'a stash from the middle',
    'for n in 1 2 3; do echo $n > a.txt; git stash push -qm s$n; done',
    'git stash drop -q 1',
  ],
  [
    'a commit that the reset also dropped',
    'echo 1 > a.txt; git commit -qam mine; echo 2 > a.txt',
    `git reset -q --hard HEAD~; ${FORGET}`,
  ],
  ['another branch since', 'echo 1 > a.txt', 'git checkout -qf main; echo 2 > new; git add new; git commit -qm later'],
  ['a detached HEAD', 'git checkout -q --detach; echo 1 > a.txt', 'git checkout -qf main'],
  [
    'a merge with conflicts',
    'git switch -qc side; echo s > a.txt; git commit -qam s; git switch -q -; echo m > a.txt; git commit -qam m; git merge side || true',
    WIPE,
  ],
  [
    'a file that only the lost .gitignore ignored',
    'echo data >> .gitignore; echo precious > data',
    'git reset -q --hard',
  ],
])('Restore brings back %s', async (_name, work, mistake) => {
  const account = await openDesk(TRACKED);
  const { repo } = account;
  await account.sh(work);
  const before = stateOf(repo.workspace);
  const untouched = () => account.sh('sha256sum .git/index; git for-each-ref');
  const own = await untouched();

  const checkpoint = await saveCheckpoint(repo);
  expect(await untouched()).toBe(own);
  expect(stateOf(repo.workspace)).toBe(before);
  await account.sh(mistake);
  const after = stateOf(repo.workspace);
  expect(after).not.toBe(before);

  const present = await restore(account, checkpoint);
  expect(stateOf(repo.workspace)).toBe(before);
  await account.sh('git fsck --connectivity-only');
  await restore(account, present);
  expect(stateOf(repo.workspace)).toBe(after);
});

test('commits made since on a branch that is no longer checked out stay on a branch', async () => {
  const account = await openDesk(TRACKED);
  const checkpoint = await saveCheckpoint(account.repo);
  await account.sh('git commit -q --allow-empty -m precious; git switch -q main');
  await restore(account, checkpoint);
  expect(await account.sh('git log --format=%s')).not.toContain('precious');
  expect(await account.sh('git log --branches --format=%s')).toContain('precious');
});

test('an ignored file in the way is saved before it is overwritten, and others are left alone', async () => {
  const account = await openDesk(TRACKED);
  await account.sh('echo old > notes; echo old > cache');
  const checkpoint = await saveCheckpoint(account.repo);
  await account.sh(
    'rm cache; printf "notes\\ncache\\n" >> .gitignore; echo new > notes; mkdir cache built; echo deep > cache/x; echo b > built/b',
  );
  const after = stateOf(account.repo.workspace);

  const present = await restore(account, checkpoint);
  expect(await account.sh('cat notes cache built/b')).toBe('old\nold\nb');
  await restore(account, present);
  expect(stateOf(account.repo.workspace)).toBe(after);
});

test('one file comes back alone', async () => {
  const account = await openDesk(TRACKED);
  await account.sh('echo mine | tee a.txt b.txt');
  const checkpoint = await saveCheckpoint(account.repo);
  await account.sh(WIPE);
  expect(await account.job('restore', { checkpoint, paths: ['b.txt'] })).toMatchObject({ files: ['b.txt'] });
  expect(await account.sh('cat a.txt b.txt; git status -s')).toBe('one\nmine\n M b.txt');
});

test('nothing is restored while git is at work, or over a nested repository', async () => {
  const account = await openDesk(TRACKED);
  await account.sh('echo x > lib');
  const checkpoint = await saveCheckpoint(account.repo);
  await account.sh('rm lib; touch .git/index.lock');
  await expect(restore(account, checkpoint)).rejects.toThrow('git is at work');
  expect(await account.sh('ls .git/index.lock; rm .git/index.lock; git status -s; git init -q lib')).toBe(
    '.git/index.lock',
  );
  await expect(restore(account, checkpoint)).rejects.toThrow('the repository in lib is in the way');
  await expect(restore(account, account.baseCommit)).rejects.toThrow('no longer');
});

test('no push takes a checkpoint along, and it outlives the checkout', async () => {
  const account = await openDesk(TRACKED);
  await account.sh('echo unshared > a.txt');
  const blob = await account.sh('git hash-object a.txt');
  const checkpoint = await saveCheckpoint(account.repo);
  await account.sh(`${WIPE}; git push -q --all; git push -q --mirror`);
  expect(account.server.git('branch')).toContain('agent/task-1');
  expect(account.server.git('cat-file', '--batch-all-objects', '--batch-check')).not.toMatch(
    new RegExp(`${blob}|${checkpoint}`),
  );

  rmSync(account.repo.workspace, { recursive: true });
  await expect(restore(account, checkpoint)).rejects.toThrow('Resume the session');
  await checkOut(account.repo, account.checkout, '');
  await restore(account, checkpoint);
  expect(readFileSync(`${account.repo.workspace}/a.txt`, 'utf8')).toBe('unshared\n');
});

test("a checkpoint's diff has the work and the stashes, and no secrets", async () => {
  const account = await openDesk(TRACKED, { '.env': 'MODE=quiet\n' });
  await account.sh(`echo stashed > u; git stash push -qum kept; git add -f .env; echo ${STORED_KEY} >> a.txt`);
  const checkpoint = await saveCheckpoint(account.repo);
  expect((await account.job('showCheckpoint', { checkpoint })).parts).toMatchObject([
    { title: 'Uncommitted work', files: [{ path: 'a.txt', diff: '@@ -1 +1,2 @@\n one\n+[redacted]\n' }] },
    { title: 'Stash: On agent/task-1: kept', files: [{ path: 'u', status: 'added' }] },
  ]);
  await account.sh(WIPE);
  expect(existsSync(`${account.repo.workspace}/.env`)).toBe(false);
  await restore(account, checkpoint);
  expect(await account.sh('cat .env; stat -c %a .env')).toBe('MODE=quiet\n600');
});
