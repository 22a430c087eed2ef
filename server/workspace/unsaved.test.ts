import { expect, test } from 'vitest';
import { commitFiles } from './testing/git-server';
import { BRANCH, openDesk } from './testing/test-account';

test('a pushed commit is safe only while the server has it', async () => {
  const { sh, job, server, git } = await openDesk({ 'a.txt': 'one\n' });
  const unsaved = async () => (await job('unsavedWork')).items;
  await sh('echo new > new.txt');
  const { commit } = await job('push');
  server.git('branch', '-D', BRANCH);
  expect(await unsaved()).toEqual(['1 commit that the server no longer has']);
  await sh('git commit -q --allow-empty -m more');
  expect(await unsaved()).toEqual(['1 commit that was not pushed', '1 commit that the server no longer has']);

  await sh('git reset -q --hard HEAD^');
  server.git('merge', '-q', commit);
  commitFiles(server.folder, { 'later.txt': 'x' });
  expect(await unsaved()).toEqual([]);

  git.repository = `${server.origin}/acme/missing.git`;
  expect(await unsaved()).toEqual(['1 commit that the server may no longer have (it could not be asked)']);
});

test('the fingerprint follows the work, even where the words stay the same', async () => {
  const { sh, job } = await openDesk({ 'a.txt': 'one\n' });
  await sh('git commit -q --allow-empty -m one; echo 1 > a.txt; git stash -q; echo 2 > a.txt');
  let last = await job('unsavedWork');
  expect(await job('unsavedWork')).toEqual(last);
  for (const work of [
    'git commit -q --amend --allow-empty -m two',
    'echo 3 > a.txt',
    'git stash clear; git stash -q; touch b',
  ]) {
    await sh(work);
    const now = await job('unsavedWork');
    expect(now.items).toEqual(last.items);
    expect(now.fingerprint, work).not.toBe(last.fingerprint);
    last = now;
  }
});
