// Against a folder of plain files, so these show what is written where, and not what a kernel makes of it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { claimControlGroup, countKernelKills, inGroup, limitSessionGroup } from './control-groups';

const DELEGATED = { 'cgroup.type': 'domain\n', 'cgroup.controllers': 'cpu memory pids\n', 'cgroup.procs': '42\n' };
const read = (...parts: string[]) => readFileSync(path.join(...parts), 'utf8');

function groupOf(files: Record<string, string>) {
  const group = mkdtempSync(path.join(tmpdir(), 'control-group-'));
  onTestFinished(() => rmSync(group, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(path.join(group, name), content);
  return group;
}

test("the machine's root group, and one without the controllers, are left as they are", () => {
  const { 'cgroup.type': _, ...root } = DELEGATED;
  for (const files of [root, { ...DELEGATED, 'cgroup.controllers': 'pids\n' }]) {
    const group = groupOf(files);
    expect(claimControlGroup(group)).toBe(false);
    expect(readdirSync(group).sort()).toEqual(Object.keys(files).sort());
  }
});

test('a session gets a group beneath the delegated one, which its first process joins', () => {
  const group = groupOf(DELEGATED);
  expect(claimControlGroup(group)).toBe(true);
  expect([read(group, 'guard/cgroup.procs'), read(group, 'cgroup.subtree_control')]).toEqual(['42', '+memory +pids']);

  const session = limitSessionGroup(group, 'one', { memoryMb: 800, diskMb: 100, processes: 100 });
  expect(path.dirname(session)).toBe(group);
  expect([read(session, 'memory.max'), read(session, 'pids.max')]).toEqual([String(1000 * 2 ** 20), '125']);
  const [program, ...args] = [...inGroup(session), 'sh', '-c', 'echo $$'];
  expect(execFileSync(program, args, { encoding: 'utf8' })).toBe(read(session, 'cgroup.procs'));

  writeFileSync(path.join(session, 'memory.events'), 'max 9\noom 3\noom_kill 2\noom_group_kill 0\n');
  expect(countKernelKills(session)).toBe(2);
});
