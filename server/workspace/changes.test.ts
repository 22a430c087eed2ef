import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CHECKOUT_LIMITS } from '@/common/limits';
import { commitFiles } from './testing/git-server';
import { openDesk } from './testing/test-account';

const LFS = { '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n', 'a.txt': 'one\n' };
const EVERY_FILE = `find . -printf '%p %s %T@ %C@\\n' | sort`;

test('a read writes nothing into the checkout, and lists large or many files without opening them', async () => {
  const { sh, job } = await openDesk(LFS);
  await sh(`echo 1 > b.bin; git add b.bin; echo 2 > b.bin; cp a.txt copy; touch a.txt; ln -s a.txt link
    truncate -s 100G huge; mkdir many; cd many; seq 1200 | xargs touch`);
  const before = await sh(EVERY_FILE);

  const { files, fileCount } = await job('changes');
  expect([files.length, fileCount]).toEqual([CHECKOUT_LIMITS.files, 1204]);
  expect(files.slice(1, 4)).toEqual([
    { path: 'copy', status: 'added', lines: { added: 1, removed: 0 }, diff: '@@ -0,0 +1 @@\n+one\n' },
    { path: 'huge', status: 'added' },
    expect.objectContaining({ path: 'link', diff: expect.stringContaining('+a.txt') }),
  ]);
  expect((await job('unsavedWork')).items).toEqual(['1204 files with uncommitted changes']);
  await expect(job('patch')).rejects.toThrow('would be over');
  expect(await sh(EVERY_FILE)).toBe(before);
});

test('Changes follows the files, whatever the index says', async () => {
  const { sh, job } = await openDesk({ same: '1\n', moved: 'a\nb\n', folder: 'f\n', undone: 'u\n', run: 'r\n' });
  await sh(`git rm -q --cached same; mv moved there; rm folder; mkdir folder; echo x > folder/x; chmod +x run
    echo v > undone; git add undone; echo u > undone`);
  expect(await job('changes')).toMatchObject({
    fileCount: 4,
    files: [
      { path: 'folder', status: 'deleted' },
      { path: 'folder/x', status: 'added' },
      { path: 'run', diff: 'old mode 100644\nnew mode 100755\n' },
      { path: 'there', oldPath: 'moved', status: 'renamed' },
    ],
  });
});

test('Changes shows a conflict, and only the edited line of a file that was committed with CRLF', async () => {
  const { sh, job } = await openDesk({ both: '0\n', dos: 'a\r\nb\r\n' });
  await sh(String.raw`echo 1 > both; git stash -q; echo 2 > both; git commit -qam x; git stash pop || true
    git config core.autocrlf input; printf 'c\r\n' >> dos`);
  expect((await job('changes')).files).toMatchObject([
    { path: 'both', diff: expect.stringContaining('+<<<<<<<') },
    { path: 'dos', lines: { added: 1, removed: 0 } },
  ]);
});

test("a patch holds an LFS file's content", async () => {
  const { sh, job, repo, baseCommit } = await openDesk(LFS);
  await sh('head -c 500 /dev/urandom > old.bin; git add .; git commit -qm old');
  const start = await sh('git rev-parse HEAD');
  await sh(
    'head -c 500 /dev/urandom > new.bin; git add .; git commit -qm new; echo text > text.bin; echo x >> old.bin',
  );
  const sums = await sh('sha256sum *.bin');

  for (const from of [baseCommit, start]) {
    writeFileSync(`${repo.home}/${from}.patch`, Buffer.from(await job('patch', { baseCommit: from }), 'base64'));
    expect(readFileSync(`${repo.home}/${from}.patch`, 'latin1')).not.toContain('+oid sha256');
  }
  for (const from of [start, baseCommit]) {
    await sh(
      `git reset -q --hard ${from}; git clean -qf; [ ${from} = ${start} ] || rm -r .git/lfs; git apply ~/${from}.patch`,
    );
    expect(await sh('sha256sum *.bin')).toBe(sums);
  }
});

test('work in a submodule is shown and named, and its commit is pushed before any that points to it', async () => {
  const { sh, job, server } = await openDesk({ 'a.txt': 'one\n' });
  commitFiles(`${server.folder}/../lib.git`, { 'lib.txt': 'one\n' });
  await sh('git submodule add -q ../lib.git lib');
  const start = { baseCommit: (await job('push')).commit };
  expect(await job('changes', start)).toMatchObject({ files: [], repositories: [] });
  expect((await job('unsavedWork', start)).items).toEqual([]);

  await sh('cd lib; echo two >> lib.txt; git commit -qam two; echo new > new.txt; echo S=1 > .env');
  expect(await job('changes', start)).toMatchObject({
    files: [{ path: 'lib' }, { path: 'lib/lib.txt', diff: '@@ -1 +1,2 @@\n one\n+two\n' }, { path: 'lib/new.txt' }],
    repositories: ['lib/'],
  });
  expect((await job('unsavedWork', start)).items).toEqual([
    '1 file with uncommitted changes, in lib/',
    '1 commit that was not pushed, in lib/',
  ]);
  for (const name of ['push', 'patch'] as const)
    await expect(job(name, start)).rejects.toThrow(
      'the submodule lib points to a commit that its server does not have',
    );

  await sh('git -C lib push -q origin HEAD:refs/heads/work');
  await job('push', start);
  await sh('git -C lib commit -q --allow-empty -m three; git submodule deinit -q -f lib; echo stray > lib/stray');
  expect((await job('unsavedWork', start)).items).toEqual([
    '1 file with uncommitted changes, in lib/',
    '1 commit that was not pushed, in the former submodule lib',
  ]);
});

test('a nested repository is shown and named, and never pushed as a pointer', async () => {
  const { sh, job, server } = await openDesk({ 'a.txt': 'one\n' });
  await sh('git init -q app; cd app; echo 1 > one; git add .; git commit -qm one; git init -q deep; echo 2 > deep/two');
  expect(await job('changes')).toMatchObject({
    files: [{ path: 'app/one' }, { path: 'app/deep/two' }],
    repositories: ['app/', 'app/deep/'],
  });
  expect((await job('unsavedWork')).items).toEqual([
    '1 commit that was not pushed, in app/',
    '1 file with uncommitted changes, in app/deep/',
  ]);
  await sh('git add app 2>/dev/null; git commit -qm app');
  await expect(job('push')).rejects.toThrow('app is a repository of its own');
  expect(server.git('branch')).toBe('* main');
});
