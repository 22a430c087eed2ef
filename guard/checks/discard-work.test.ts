import { chmodSync, existsSync, readFileSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { compilePolicy, judge } from '../engine';
import { localWorld } from '../world';
import { cleanRepository, DEFAULT_POLICY } from './testing/repository';

let repository: ReturnType<typeof cleanRepository>;
beforeEach(() => {
  repository = cleanRepository();
});
afterEach(() => repository.remove());

/** `pass`, `ask`, or `checkpoint` where saving the repository first would hold all that is lost. */
function outcome(command: string, policy = DEFAULT_POLICY) {
  const findings = repository.judge(command, policy).hits.find(({ ruleId }) => ruleId === 'discard-work')?.findings;
  if (!findings) return 'pass';
  expect(findings.every(({ situational }) => situational)).toBe(true);
  return findings.every(({ loses }) => loses?.every((file) => file.startsWith(repository.workspace)))
    ? 'checkpoint'
    : 'ask';
}

function expectOutcomes(expected: Record<string, string>) {
  expect(Object.fromEntries(Object.keys(expected).map((command) => [command, outcome(command)]))).toEqual(expected);
}

test('a clean repository has nothing to lose, but for what the call itself makes', () => {
  expectOutcomes({
    'git reset --hard': 'pass',
    'git checkout .': 'pass',
    'git clean -xdf': 'pass',
    'git stash clear': 'pass',
    'rm -rf src': 'pass',
    'git reset --hard; echo later > README.md': 'pass',
    'echo log > /tmp/log; git reset --hard': 'pass',
    'echo new > README.md && git checkout src': 'pass',
    'echo new > README.md && git checkout README.md': 'ask',
    'sed -i s/a/b/ src/index.ts; git restore .': 'ask',
    'touch notes; git clean -f': 'ask',
    'git stash pop && git reset --hard': 'ask',
    'mkdir new && cd new && git reset --hard': 'ask',
    'git reset HEAD~1 && git checkout .': 'ask',
    'git stash && git stash drop': 'ask',
    'cd "$OTHER" && git reset --hard': 'ask',
    'git -C /no/such/repository reset --hard': 'ask',
    'git reset --hard --recurse-submodules': 'checkpoint',
  });
});

test('edits, untracked files and stashes can be saved first', () => {
  repository.write('README.md', 'stashed');
  repository.git('stash');
  repository.write('src/index.ts', 'edited');
  repository.write('src/new.ts');
  expectOutcomes({
    'git reset --hard': 'checkpoint',
    'cd src && git restore index.ts': 'checkpoint',
    'git checkout -- . && git clean -fd': 'checkpoint',
    'git clean -fx': 'checkpoint',
    'git stash drop': 'checkpoint',
    'rm -rf src': 'checkpoint',
    'git checkout README.md': 'pass',
    'echo more >> src/index.ts; git reset --hard': 'ask',
    'git stash && git stash drop': 'ask',
  });
  const off = compilePolicy({
    extends: ['recommended'],
    rules: [{ id: 'discard-work', options: { checkpoint: false } }],
  });
  expect(outcome('git reset --hard', off)).toBe('ask');
  expect(outcome('rm -rf src', off)).toBe('ask');
});

test('staged changes survive a checkout from the index, but not one from a commit', () => {
  repository.write('src/index.ts', 'edited');
  repository.git('add', '-A');
  expectOutcomes({ 'git checkout -- src': 'pass', 'git checkout HEAD -- src': 'checkpoint' });
});

test('an untracked file is lost when the commit being checked out has one of its name', () => {
  repository.write('notes.md');
  repository.git('add', '-A');
  repository.git('commit', '-m', 'Add notes');
  repository.git('switch', 'main');
  expectOutcomes({ 'git reset --hard feature/x': 'pass' });
  repository.write('notes.md', 'my own');
  expectOutcomes({
    'git reset --hard': 'pass',
    'git reset --hard feature/x': 'checkpoint',
    'cd src && git checkout -f feature/x': 'checkpoint',
    'git restore --source feature/x notes.md': 'checkpoint',
    'git checkout feature/x -- src': 'pass',
  });
});

test('a checkpoint holds ignored files and a nested repository too', () => {
  repository.write('src/index.ts', 'edited');
  repository.write('src/.env');
  expectOutcomes({
    'git clean -fd': 'pass',
    'git clean -fdx': 'checkpoint',
    'git clean -fX': 'checkpoint',
    'rm -rf src': 'checkpoint',
  });
  repository.git('init', 'vendor/library');
  repository.git('-C', 'vendor/library', 'commit', '--allow-empty', '-m', 'Start');
  expectOutcomes({ 'git clean -ffd': 'checkpoint' });
});

test('a finding names all that a checkpoint must hold', () => {
  const loses = (command: string) =>
    repository
      .judge(command)
      .hits.flatMap(({ findings }) => findings.flatMap((finding) => finding.loses ?? []))
      .map((file) => path.relative(repository.workspace, file));
  repository.write('src/index.ts', 'edited');
  repository.write('src/drafts/a.md');
  expect(loses('cd src && git checkout .')).toEqual(['src/index.ts', '.git']);
  expect(loses('cd src && git clean -fd')).toEqual(['src/drafts', '.git']);
  expect(loses('rm -rf src')).toEqual(['src']);
  repository.write('.gitignore', 'src/drafts/');
  expect(loses('git reset --hard && git clean -fd')).toContain('');
});

test('a look runs none of the programs that the repository configures, and leaves the index alone', () => {
  const witness = path.join(repository.home, 'ran');
  const program = path.join(repository.home, 'program');
  repository.write(program, `#!/bin/sh\ntouch ${witness}\ncat\n`);
  chmodSync(program, 0o755);
  repository.write('.gitattributes', '* filter=spy\n');
  for (const key of ['filter.spy.clean', 'core.fsmonitor', 'core.pager']) repository.git('config', key, program);
  repository.git('config', 'filter.spy.required', 'true');
  // The same size and another time, so that git must open the file.
  repository.write('src/index.ts', 'TEXT\n');
  utimesSync(path.join(repository.workspace, 'src/index.ts'), 1, 1);
  const index = () => readFileSync(path.join(repository.workspace, '.git/index'));
  const before = index();

  expectOutcomes({ 'git reset --hard': 'checkpoint', 'git clean -fd': 'checkpoint', 'git stash clear': 'pass' });
  expect(existsSync(witness)).toBe(false);
  expect(index()).toEqual(before);
  repository.git('-c', 'core.fsmonitor=false', 'status');
  expect(existsSync(witness)).toBe(true);
});

test('all looks for one call share a second, and running out means ask', () => {
  const allowed: number[] = [];
  const world = localWorld({
    ...repository.world,
    run: (_program, _args, { timeout = 0 }) => {
      allowed.push(timeout);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, timeout + 1);
      return { status: null, stdout: '' };
    },
  });
  const call = {
    tool: 'Bash',
    input: { command: 'git reset --hard; git clean -f; git stash drop' },
    cwd: world.workspace,
  };
  expect(judge(call, DEFAULT_POLICY, world).decision).toBe('ask');
  expect(allowed).toHaveLength(1);
  expect(allowed[0]).toBeLessThanOrEqual(1000);
});
