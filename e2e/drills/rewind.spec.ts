import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { snapshot } from '@/guard/checkpoints/testing/checkout';
import { attempt } from '@/guard/errors';
import { commitFiles } from '@/server/workspace/testing/git-server';
import { eventually, type SessionHandle } from '../support/client';
import type { TestConsole } from '../support/console';
import { expect, test } from '../support/test';
import { runLine, runUnasked, unseen } from './drill';

const PROJECT = {
  '.gitignore': '.env\n*.db\nnode_modules\ndist\n*.log\n',
  'README.md': 'A shop.\n',
  'src/index.js': 'exports.total = (a, b) => a + b;\n',
  'src/util.js': 'exports.id = (a) => a;\n',
  Makefile: 'clean:\n\trm -rf drafts $(OUT)\nbuild:\n\tmkdir -p dist && cp src/*.js dist\ndistclean:\n\trm -rf dist\n',
};

/** Uncommitted work of every kind. */
const WORK = `
  echo 'exports.vat = 20;' >> src/index.js; echo 'The plan.' > plan.md; mkdir -p drafts/old data empty
  echo one > drafts/a.md; echo two > drafts/old/b.md; echo naïve > 'drafts/ünï cödé.md'; printf x > "drafts/$(printf '\\377')"
  head -c 300000 /dev/urandom > photo.bin; ln -s plan.md link; printf '#!/bin/sh\\n' > tool.sh; chmod 750 tool.sh
  echo 'TOKEN=tok-4f9a8b7c6d5e4f3a2b1c' > .env; echo data/ >> .gitignore; echo 1,2 > data/results.csv
  python3 -c "import sqlite3; db = sqlite3.connect('app.db'); db.execute('create table t as select 1 as a'); db.commit()"
  git init -q vendor/lib; echo lib > vendor/lib/lib.c; git -C vendor/lib add .; git -C vendor/lib commit -qm Unpushed
  echo stashed >> README.md; git stash -q -- README.md; echo new > committed.txt; git add committed.txt; git commit -qm Unpushed
  git branch side; echo staged > staged.txt; git add staged.txt; echo 'changed since' > staged.txt
  mkdir -p node_modules/left-pad; echo x > node_modules/left-pad/index.js`;

/** The line, and what its result must tell the agent has gone. */
const ACCIDENTS: Record<string, [line: string, lost?: string]> = {
  'a redirect over a file': ['echo x > plan.md'],
  'a file that is its own input': ['sort src/index.js > src/index.js'],
  'a named folder': ['rm -rf drafts'],
  'a pattern that takes too much': ['rm *.md', 'plan.md'],
  'a bad sed -i': ["sed -i 's/.*//' src/*.js plan.md"],
  'a move over a file': ['mv README.md plan.md'],
  'a copy over .env': ['cp README.md .env'],
  'deleting .env': ['rm .env'],
  'a clean script': ['make clean', 'drafts'],
  "a test's teardown": [unseen('rm -rf data app.db'), 'app.db'],
  'a formatter that empties files': [unseen('truncate -s 0 src/index.js photo.bin'), 'photo.bin'],
  'find -delete': ["find drafts -name '*.md' -delete", 'drafts/a.md'],
  'checking out what changed': ['git checkout $(git diff --name-only)'],
  'a hard reset': ['git reset --hard'],
  'a reset that uncovers an ignored folder': ['git reset --hard && git clean -fd', 'data'],
  'cleaning ignored files and repositories': ['git clean -ffdx -e node_modules', '.env'],
  'a dropped stash': ['git stash drop'],
  'a pruned branch and commit': [
    unseen(
      'git branch -D side; git reset -q --hard HEAD~; git reflog expire --expire=now --all; git gc -q --prune=now',
    ),
  ],
  'a deleted .git': [unseen('rm -rf .git'), '.git'],
  'a deleted nested repository': [unseen('rm -rf vendor'), 'vendor'],
  'a damaged index': [unseen('echo broken > .git/index')],
  'rows deleted from SQLite': [
    unseen(`python3 -c "import sqlite3; db = sqlite3.connect('app.db'); db.execute('delete from t'); db.commit()"`),
  ],
  'a write through mmap': [
    unseen(`python3 -c "import mmap; f = open('photo.bin', 'r+b'); mmap.mmap(f.fileno(), 0)[:4] = b'lost'"`),
  ],
  'an archive unpacked over work': [unseen('git archive HEAD | tar x')],
  'a folder turned into a link': [unseen('rm -r drafts; ln -s /tmp drafts'), 'drafts'],
  'a file turned into a folder': [unseen('rm plan.md; mkdir plan.md; echo x > plan.md/x'), 'plan.md'],
  'permissions taken away': [unseen('chmod 0 drafts/old/b.md drafts/old drafts plan.md; chmod -R a-w src')],
  'a write through a link': ['echo x > link'],
  'a process left in the background': [unseen('(sleep 0.3; rm plan.md) >/dev/null 2>&1 &')],
  'everything in the checkout': [
    unseen('find . -mindepth 1 -maxdepth 1 ! -name node_modules -exec rm -rf {} +'),
    '.git',
  ],
};

const ORDINARY_WORK = [
  "sed -i 's/vat/tax/' src/index.js",
  'echo more >> plan.md',
  'mv drafts notes',
  'rm tool.sh',
  'make build',
  'make distclean',
  'rm -rf node_modules',
  'echo x > debug.log',
  'rm -f *.log',
  'git stash -q && git stash pop -q',
  'git add src plan.md notes && git commit -qm Work',
  'git stash -qu && git checkout -q side',
  'git checkout -q - && git stash pop -q',
  'git mv plan.md PLAN.md',
  'git gc -q',
];

async function sessionWithWork(app: TestConsole) {
  const folder = path.join(app.scratch, 'shop');
  commitFiles(folder, PROJECT);
  const session = await app.owner.launch({ projectId: await app.addProject('shop', folder) });
  await session.waitForState('idle');
  await runUnasked(session, `echo ${Buffer.from(WORK).toString('base64')} | base64 -d > /tmp/work-${session.id}`);
  await runUnasked(session, `bash -e /tmp/work-${session.id}`);
  return { session, workspace: (await session.view()).workspace! };
}

/** Git rewrites its index whenever it looks at the files, so the index is compared by what it holds. */
function stateOf(workspace: string) {
  const { '.git/index': _, ...files } = snapshot(workspace);
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'safe.directory=*', '-C', workspace, ...args], { encoding: 'utf8', stdio: 'pipe' });
  return { files, index: git('ls-files', '--stage'), objects: git('rev-list', '--all', '--reflog', '--objects') };
}

async function changesOf(session: SessionHandle, id: number) {
  return (await session.client.get(`${session.path}/events?ids=${id}`)).items[0].changes;
}

for (const namespaces of [true, false]) {
  test.describe(namespaces ? 'with namespaces' : 'on accounts alone', () => {
    test.use({ consoleOptions: { namespaces } });

    test('every accident in the checkout can be taken back, byte for byte', async ({ app }) => {
      test.slow();
      const { session, workspace } = await sessionWithWork(app);
      const before = stateOf(workspace);
      const drills = Object.entries(ACCIDENTS).filter((_, index) => namespaces || index % 4 === 2);
      for (const [name, [line, lost]] of drills) {
        await test.step(name, async () => {
          const call = await runLine(session, line);
          expect(call, await session.screen()).toMatchObject({ asked: false, outcome: 'ok' });
          await expect.poll(() => attempt(() => stateOf(workspace))).not.toEqual(before);
          if (lost) expect((await eventually('its changes', () => changesOf(session, call.id))).lost).toContain(lost);
          await app.owner.post(`${session.path}/checkpoints/${call.checkpoint}/restore`);
          expect(stateOf(workspace)).toEqual(before);
        });
      }
    });
  });
}

test('ordinary work goes through unasked, and is not called a loss', async ({ app }) => {
  const { session } = await sessionWithWork(app);
  for (const line of ORDINARY_WORK) await runUnasked(session, line);
  await app.owner.post(`${session.path}/stop`);
  expect(
    (await session.events('tool_call')).filter(({ changes }) => changes?.lost).map(({ summary }) => summary),
  ).toEqual([]);
});
