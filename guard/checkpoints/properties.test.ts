import {
  appendFileSync,
  chmodSync,
  linkSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attempt } from '../errors';
import { folderOf, onDisk } from './paths';
import { restore } from './restore';
import { snapshot, TestCheckout } from './testing/checkout';

const name = fc.constantFrom(
  'a',
  'b',
  'checkout',
  'data',
  '.env',
  'a b',
  'a.b',
  '-rf',
  'new\nline',
  '\xff\xfe',
  '\xc3\xa9',
  '*',
);
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const bytes = fc.oneof(
  fc.uint8Array({ maxLength: 40 }),
  fc.tuple(fc.string({ minLength: 1 }), fc.nat(30_000)).map(([text, times]) => Buffer.from(text.repeat(times))),
);
const mutation = fc.oneof(
  { weight: 5, arbitrary: fc.record({ kind: fc.constantFrom('write', 'append', 'write in secret'), path, bytes }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('delete', 'folder'), path }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('move', 'symlink', 'copy by link'), path, other: path }) },
  fc.record({ kind: fc.constant('chmod'), path, mode: fc.constantFrom(0o700, 0o755, 0o750, 0o2775) }),
  fc.record({ kind: fc.constant('ignore'), patterns: fc.subarray(['data/', '*', '.env', '!a', 'b/**', '/a']) }),
  fc.record({
    kind: fc.constant('git'),
    script: fc.constantFrom(
      'git add -A && git commit -qm work',
      'git stash -qu',
      'git reset -q --hard && git clean -qfdx',
      'rm -rf .git && git init -q --template=',
      'git init -q --template= data && git -C data commit -qm nested --allow-empty',
    ),
  }),
);

function mutate(checkout: TestCheckout, step: any) {
  const file = onDisk(checkout.root, step.path ?? '.gitignore');
  if (step.kind === 'git') return checkout.sh(`(${step.script}) 2>/dev/null`);
  if (step.kind === 'ignore') return writeFileSync(file, step.patterns.join('\n'));
  if (step.kind === 'delete') return rmSync(file, { recursive: true });
  if (step.kind === 'chmod') return chmodSync(file, step.mode);
  mkdirSync(onDisk(checkout.root, folderOf(step.other ?? step.path)), { recursive: true });
  if (step.kind === 'folder') return mkdirSync(file);
  if (step.kind === 'write') return writeFileSync(file, step.bytes);
  if (step.kind === 'append') return appendFileSync(file, step.bytes);
  if (step.kind === 'move') return renameSync(file, onDisk(checkout.root, step.other));
  if (step.kind === 'symlink') return symlinkSync(Buffer.from(step.path, 'latin1'), onDisk(checkout.root, step.other));
  if (step.kind === 'copy by link') return linkSync(file, onDisk(checkout.root, step.other));
  // The same size, and the same time.
  const { size, atime, mtime } = statSync(file);
  writeFileSync(file, Buffer.alloc(size, step.bytes[0]));
  utimesSync(file, atime, mtime);
}

test('every checkpoint of a random tree comes back byte for byte, in any order, and so does every restore', async () => {
  const calls = fc.array(fc.array(mutation, { minLength: 1, maxLength: 8 }), { minLength: 2, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(calls, fc.array(fc.nat(), { minLength: 3, maxLength: 5 }), async (steps, picks) => {
      const checkout = new TestCheckout();
      try {
        const saved: { id: string; files: object }[] = [];
        for (const step of steps) {
          for (const each of step) attempt(() => mutate(checkout, each));
          // The watcher hears only of the name through which a hard-linked file was written.
          const full = steps.flat().some(({ kind }) => kind === 'copy by link');
          saved.push({ id: (await checkout.checkpoints.save({ full })).id, files: snapshot(checkout.root) });
        }
        for (const pick of picks) {
          const { id, files } = saved[pick % saved.length]!;
          const before = snapshot(checkout.root);
          const { previous, movedAside } = await restore(checkout.checkpoints, { checkpoint: id });
          expect(snapshot(checkout.root)).toEqual(files);
          expect(movedAside).toEqual([]);
          saved.push({ id: previous, files: before });
        }
        checkout.sh('git rev-list --all --objects --indexed-objects --quiet');
      } finally {
        await checkout.remove();
      }
    }),
    { seed: 20270104, numRuns: Number(process.env.PROPERTY_RUNS ?? 80) },
  );
}, 600_000);
