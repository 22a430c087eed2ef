import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { describe, expect, onTestFinished, test } from 'vitest';
import { summarise } from './changes';
import type { CheckpointOptions } from './checkpoints';
import { lastDiffering } from './commands';
import { findLoss } from './losses';
import { restore } from './restore';
import { IMPORTANCE } from './store';
import { snapshot, TestCheckout } from './testing/checkout';

const COMMIT = 'git add -A; git commit -qm work';

function checkoutWith(script: string, options?: Partial<CheckpointOptions>) {
  const checkout = new TestCheckout(script, options);
  onTestFinished(() => checkout.remove());
  return checkout;
}

/** Runs a script as one call, between two checkpoints. */
async function call(checkout: TestCheckout, script: string) {
  const before = await checkout.checkpoints.save();
  checkout.sh(script);
  const after = await checkout.checkpoints.save();
  const changes = checkout.checkpoints.store.entries.between(before.number, after.number);
  return { checkpoint: before.id, until: after.id, changes };
}

const leftOutOf = ({ checkpoints }: TestCheckout) =>
  Object.fromEntries(checkpoints.store.entries.leftOut().map(({ path, reason }) => [path, reason]));

describe('saving', () => {
  test('adds no checkpoint for an unchanged checkout, also in a new process', async () => {
    const checkout = checkoutWith('echo a > a');
    const id = await checkout.save();
    checkout.sh('cat a; touch a; echo a > a; echo b > b; rm b');
    expect(await checkout.save()).toBe(id);
    const other = checkout.open({ watch: false });
    expect((await other.save()).id).toBe(id);
    await other.close();
  });

  test('misses nothing when the queue of events overflows, or a folder is noisy', async () => {
    const checkout = checkoutWith('mkdir busy quiet; echo old > quiet/a; echo old > busy/b');
    await checkout.save();
    const flood = (times: number) => `exec 3>busy/1 4>busy/2; for i in $(seq ${times}); do echo >&3; echo >&4; done`;
    for (const times of [300, 10_000]) {
      checkout.sh(`${flood(times)}; echo ${times} > quiet/a`);
      await setTimeout(50);
      checkout.sh(`echo ${times} > busy/b`);
      const [files, id] = [snapshot(checkout.root), await checkout.save()];
      checkout.sh('rm -r busy/* quiet/*');
      await restore(checkout.checkpoints, { checkpoint: id });
      expect(snapshot(checkout.root)).toEqual(files);
    }
  });

  test('follows a checkout that is deleted and made again', async () => {
    const checkout = checkoutWith('echo a > a');
    const { checkpoint } = await call(checkout, 'rm -rf "$PWD"');
    await restore(checkout.checkpoints, { checkpoint });
    const { changes } = await call(checkout, 'echo b > b');
    expect(changes.map(({ path }) => path)).toEqual(['b']);
    expect(checkout.sh('cat a')).toBe('a');
  });

  test('finds a write through mmap with a full scan', async () => {
    const checkout = checkoutWith('echo old > mapped');
    const first = await checkout.save();
    checkout.sh(`python3 -c "import mmap; f = open('mapped', 'r+b'); mmap.mmap(f.fileno(), 0)[:3] = b'new'"`);
    expect((await checkout.checkpoints.save({ full: true })).id).not.toBe(first);
  });

  test('stores only the chunks around an edit', async () => {
    const checkout = checkoutWith('head -c 3000000 /dev/urandom | base64 > big');
    await checkout.save();
    const before = checkout.checkpoints.store.usedBytes();
    await call(checkout, 'sed -i "1i first" big');
    expect(checkout.checkpoints.store.usedBytes() - before).toBeLessThan(150_000);
  });

  test('keeps a large pack without copying it', async () => {
    const checkout = checkoutWith(
      `head -c 18000000 /dev/urandom > big; git -c core.compression=0 add big; git commit -qm big; rm big`,
    );
    const { checkpoint } = await call(checkout, 'true');
    expect(checkout.checkpoints.store.usedBytes()).toBeLessThan(1_000_000);
    checkout.sh('rm -rf .git');
    await restore(checkout.checkpoints, { checkpoint });
    expect(checkout.sh('git show HEAD:big | wc -c')).toBe('18000000');
  });

  test('is whole, and goes on, after a kill at any moment', async () => {
    const checkout = checkoutWith('echo first > first');
    const [files, id] = [snapshot(checkout.root), await checkout.save()];
    for (let count = 0; count < 40; count++) writeFileSync(`${checkout.root}/${count}`, randomBytes(500_000));
    const contents = `import { Checkpoints } from './checkpoints'; const [, root, folder] = process.argv;
      const checkpoints = new Checkpoints({ root, folder }); console.log(); checkpoints.save();`;
    const stdin = { contents, resolveDir: import.meta.dirname };
    const program = buildSync({ stdin, bundle: true, platform: 'node', packages: 'external', write: false });
    for (const waitMs of [5, 20, 40, 60]) {
      const child = spawn(process.execPath, ['-e', program.outputFiles[0]!.text, checkout.root, checkout.folder]);
      const exited = once(child, 'exit');
      await once(child.stdout, 'data');
      await setTimeout(waitMs);
      child.kill('SIGKILL');
      await exited;
    }
    const [all, last] = [snapshot(checkout.root), await checkout.save()];
    expect(checkout.checkpoints.store.usedBytes()).toBeLessThan(23_000_000);
    expect(readdirSync(checkout.folder).sort()).toEqual([
      'checkpoints.db',
      'checkpoints.db-shm',
      'checkpoints.db-wal',
      'lock',
    ]);
    await restore(checkout.checkpoints, { checkpoint: id });
    expect(snapshot(checkout.root)).toEqual(files);
    await restore(checkout.checkpoints, { checkpoint: last });
    expect(snapshot(checkout.root)).toEqual(all);
  });
});

describe('what is left out', () => {
  test('is what can be rebuilt, unless git tracks it or does not ignore it', async () => {
    const checkout = checkoutWith(`
      mkdir -p node_modules/{patched,other} dist build src/__pycache__ env cache out/kept pkg/node_modules
      for folder in node_modules/* dist build src/__pycache__ out/kept pkg/node_modules; do echo x > $folder/file; done
      touch env/pyvenv.cfg cache/CACHEDIR.TAG; printf 'dist\\nout/\\n' > .gitignore
      git add -f node_modules/patched out/kept; git init -q nested; mkdir nested/target; echo target > nested/.gitignore`);
    await checkout.save();
    expect(Object.keys(leftOutOf(checkout)).sort()).toEqual([
      'cache',
      'dist',
      'env',
      'nested/target',
      'node_modules/other',
      'pkg/node_modules',
      'src/__pycache__',
    ]);
    await call(checkout, ': > .gitignore; git add -f env');
    expect(leftOutOf(checkout)).not.toHaveProperty('dist');
    expect(leftOutOf(checkout)).not.toHaveProperty('env');
  });

  test("follows a project's own list", async () => {
    const checkout = checkoutWith('mkdir -p node_modules data/raw a/data/raw logs-1', {
      leaveOut: ['data/raw/', 'logs-*'],
    });
    await checkout.save();
    expect(Object.keys(leftOutOf(checkout)).sort()).toEqual(['data/raw', 'logs-1']);
  });

  test('includes a huge file or folder, but not its neighbours', async () => {
    const checkout = checkoutWith(
      'mkdir -p data/huge; echo x > data/notes; truncate -s 101M video; truncate -s 90M data/huge/{1..12}',
    );
    await checkout.save();
    expect(leftOutOf(checkout)).toEqual({ video: 'large_file', 'data/huge': 'large_folder' });
  });

  test('is never removed or overwritten by a restore, and is never claimed', async () => {
    const checkout = checkoutWith('echo small > grows; truncate -s 101M shrinks');
    const { checkpoint } = await call(
      checkout,
      'truncate -s 101M grows video; echo small > shrinks; mkdir -p app/node_modules; echo x > app/a',
    );
    const restored = await restore(checkout.checkpoints, { checkpoint });
    expect(restored.movedAside).toEqual(['grows.before-restore']);
    expect(checkout.sh('ls -d * app/*').split('\n')).toEqual([
      'app',
      'app/node_modules',
      'grows',
      'grows.before-restore',
      'shrinks',
      'video',
    ]);
    expect(checkout.sh('cat grows shrinks')).toBe('small\nsmall');
    await expect(restore(checkout.checkpoints, { checkpoint, paths: ['shrinks'] })).rejects.toThrow(
      'shrinks is over 100 MB',
    );
  });
});

describe('the quota', () => {
  test('removes old checkpoints, and those at prompts and before a loss last', async () => {
    const removed: string[] = [];
    const checkout = checkoutWith('', { quotaMb: 4, onRemoved: (ids) => removed.push(...ids) });
    const saved = [];
    for (let count = 0; count < 30; count++) {
      writeFileSync(`${checkout.root}/file`, randomBytes(400_000));
      saved.push({ id: await checkout.save(), files: snapshot(checkout.root) });
      if (count < 2)
        checkout.checkpoints.store.mark(saved[count]!.id, 'kept', [IMPORTANCE.loss, IMPORTANCE.prompt][count]!);
    }
    expect(removed.slice(0, 2)).toEqual([saved[2]!.id, saved[3]!.id]);
    expect(statSync(`${checkout.folder}/checkpoints.db`).size).toBeLessThan(5_000_000);
    await expect(restore(checkout.checkpoints, { checkpoint: saved[2]!.id })).rejects.toThrow('There is no checkpoint');
    for (const { id, files } of [saved[29]!, saved[1]!, saved[0]!]) {
      await restore(checkout.checkpoints, { checkpoint: id });
      expect(snapshot(checkout.root)).toEqual(files);
    }
  });

  test('leaves out a large file that does not fit, and small ones only while the store is full', async () => {
    const checkout = checkoutWith('head -c 3000000 /dev/urandom > large', { quotaMb: 4 });
    await checkout.save();
    expect(leftOutOf(checkout)).toEqual({ large: 'no_room' });
    checkout.sh('for i in {1..9}; do head -c 900000 /dev/urandom > small$i; done');
    await checkout.save();
    expect(leftOutOf(checkout)).toHaveProperty('small9', 'no_room');
    for (const script of ['rm large small*', 'echo a > a', 'echo b > b']) await call(checkout, script);
    await checkout.checkpoints.save({ full: true });
    expect(leftOutOf(checkout)).toEqual({});
    expect(checkout.checkpoints.store.usedBytes()).toBeLessThan(1_000_000);
  });

  test('fails on a full disk, and saves all that it missed once there is room', async () => {
    const checkout = checkoutWith('echo a > a');
    const disk = `${checkout.top}/disk`;
    checkout.sh(`mkdir ${disk}; mount -t tmpfs -o size=4m tmpfs ${disk}`);
    const checkpoints = checkout.open({ folder: disk });
    try {
      await checkpoints.save();
      checkout.sh(`echo b > b; cat /dev/zero > ${disk}/hog 2>/dev/null || true`);
      await expect(checkpoints.save()).rejects.toThrow(/disk is full/);
      checkout.sh(`rm ${disk}/hog`);
      const { number } = await checkpoints.save();
      expect(checkpoints.store.entries.at(number, 'b')?.size).toBe(2);
    } finally {
      await checkpoints.close();
      execFileSync('umount', [disk]);
    }
  });
});

describe('restoring', () => {
  test('brings back commits, branches, the index and stashes after rm -rf .git', async () => {
    const checkout = checkoutWith(
      `echo 1 > a; ${COMMIT}; git branch side; echo 2 > a; git stash -q; echo 3 > a; git add a; echo 4 > a`,
    );
    const state = () => checkout.sh('git for-each-ref; git stash list; git status -s; git show :a; git fsck 2>&1');
    const before = state();
    const { checkpoint } = await call(checkout, 'rm -rf .git');
    expect(await restore(checkout.checkpoints, { checkpoint })).toMatchObject({ git: true, fileCount: 0 });
    expect(state()).toBe(before);
  });

  test('takes one file or folder alone, with the folders above it and a database’s journal', async () => {
    const checkout = checkoutWith('mkdir -p x/y; echo 1 | tee x/y/a x/y/b app.db c');
    const { checkpoint } = await call(checkout, 'rm -r x; echo 2 | tee app.db app.db-wal c');
    await restore(checkout.checkpoints, { checkpoint, paths: ['./x/y/a', 'app.db'] });
    expect(checkout.sh('grep -r . * | sort')).toBe('app.db:1\nc:2\nx/y/a:1');
    for (const path of ['../other', '/etc/passwd', '', 'x/../..'])
      await expect(restore(checkout.checkpoints, { checkpoint, paths: [path] })).rejects.toThrow(
        'not a path in the checkout',
      );
    await expect(restore(checkout.checkpoints, { checkpoint, paths: ['typo'] })).rejects.toThrow('has no typo');
  });

  test('never writes through a link that has taken a folder’s place', async () => {
    const checkout = checkoutWith('mkdir ../outside src; echo mine > ../outside/a; echo saved > src/a');
    const { checkpoint } = await call(checkout, 'rm -r src; ln -s ../outside src');
    await restore(checkout.checkpoints, { checkpoint, paths: ['src/a'] });
    expect(checkout.sh('cat ../outside/a src/a')).toBe('mine\nsaved');
  });

  test('with no checkpoint named, goes to the last that differs', async () => {
    const checkout = checkoutWith(`echo 1 | tee a b; ${COMMIT}`);
    await expect(lastDiffering(checkout.checkpoints)).rejects.toThrow('nothing to undo');
    const [first, second] = [await call(checkout, 'rm a'), await call(checkout, 'touch -d 2020-01-01 b; echo 2 > c')];
    await call(checkout, 'git status');
    expect(await lastDiffering(checkout.checkpoints)).toBe(second.checkpoint);
    expect(await lastDiffering(checkout.checkpoints, ['a'])).toBe(first.checkpoint);
  });
});

describe('undoing one call', () => {
  test('keeps later work, also in the same file', async () => {
    const checkout = checkoutWith('seq 20 > a; mkdir d; echo kept > d/b; echo x > d/c');
    const bad = await call(checkout, 'sed -i 2s/.*/bad/ a; rm d/b; mkdir new; echo x > new/x');
    await call(checkout, 'sed -i 19s/.*/later/ a; rm -r d; echo later > new/y');
    await restore(checkout.checkpoints, bad);
    expect(checkout.sh('sed -n "2p;19p" a; cat d/*; ls new')).toBe('2\nlater\nkept\ny');
  });

  test('changes nothing, and names the files, when later work conflicts', async () => {
    const checkout = checkoutWith('echo 1 | tee a b c; mkdir d; echo 1 > d/e');
    const bad = await call(checkout, 'echo 2 | tee a c; rm b d/e');
    await call(checkout, 'echo 3 | tee a b; rmdir d; echo 3 > d');
    const files = snapshot(checkout.root);
    await expect(restore(checkout.checkpoints, bad)).rejects.toThrow('conflicts with later changes to a, b, d.');
    expect(snapshot(checkout.root)).toEqual(files);
    await restore(checkout.checkpoints, { ...bad, paths: ['c'] });
    expect(checkout.sh('cat a c')).toBe('3\n1');
  });

  test('takes back a commit, but not one that later commits build on', async () => {
    const checkout = checkoutWith(`echo 1 > a; ${COMMIT}`);
    const second = await call(checkout, `echo 2 > b; ${COMMIT}`);
    const third = await call(checkout, `echo 3 > c; ${COMMIT}`);
    await expect(restore(checkout.checkpoints, second)).rejects.toThrow('later changes to .git.');
    await restore(checkout.checkpoints, third);
    expect(checkout.sh('git rev-list --count HEAD; git status -s; git fsck --no-dangling 2>&1')).toBe('2');
    expect(existsSync(`${checkout.root}/c`)).toBe(false);
  });
});

describe('what a call changed', () => {
  test('is counted in files and lines, and says whether git moved', async () => {
    const checkout = checkoutWith(`seq 40 > gone; seq 10 > edited; seq 2000 > rewritten; ${COMMIT}`);
    const summary = async (script: string) =>
      summarise(checkout.checkpoints.store.contents, (await call(checkout, script)).changes);
    expect(await summary('rm gone; sed -i 5s/.*/x/ edited; seq 11 > new')).toEqual({
      files: 3,
      lines: { added: 12, removed: 41 },
      git: false,
    });
    expect((await summary('sed -i "2,1999s/$/x/" rewritten'))?.lines).toEqual({ added: 1998, removed: 1998 });
    expect(await summary('git status; git add -A; mkdir node_modules')).toBeUndefined();
    expect(await summary('git commit -qm more')).toMatchObject({ files: 0, git: true });
  });

  test.each([
    ['rm -r drafts', ['drafts']],
    [': > plan.md; rm .env', ['.env', 'plan.md']],
    ['rm edited committed', ['edited']],
    ['rm -rf .git', ['.git']],
    ['mv drafts ideas; mv plan.md PLAN.md', undefined],
    ['git stash -qu', undefined],
    ['rm committed app.log named', undefined],
    ['echo other > plan.md', undefined],
  ])('`%s` loses %j', async (script, paths) => {
    const checkout = checkoutWith(`echo 1 > committed; echo 2 > edited; echo .env > .gitignore; ${COMMIT}
      mkdir drafts; for file in edited drafts/a drafts/b plan.md .env app.log named; do echo "new $file" > $file; done`);
    const { changes } = await call(checkout, script);
    expect((await findLoss(checkout.checkpoints, changes, (path) => path === 'named'))?.paths).toEqual(paths);
  });
});
