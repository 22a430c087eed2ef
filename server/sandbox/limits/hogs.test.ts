import { expect, test } from 'vitest';
import { diskHogs, isCliTheHog, memoryHogs, processHogs } from './hogs';

const one = (pid, parent, name, more = {}) => ({
  pid,
  parent,
  name,
  group: 1,
  threads: 1,
  memory: 0,
  written: 0,
  ...more,
});
const many = (count, parent, name, more = {}) =>
  Array.from({ length: count }, (_, index) => one(100 + index, parent, name, more));
const names = (hogs) => hogs.map(({ name }) => name);
const cli = [one(2, 1, 'claude', { memory: 300, threads: 30 })];

test('a parallel build goes before a dev server that is larger than each of its compilers', () => {
  const tools = [one(3, 1, 'vite', { memory: 250 }), one(4, 2, 'make'), ...many(10, 4, 'cc', { memory: 60 })];
  expect(names(memoryHogs({ cli, tools }, 1000))).toEqual(['cc', 'cc', 'cc']);
  expect(memoryHogs({ cli, tools }, 1150)).toEqual([]);
});

test('the whole of a runaway command goes, whether or not its processes still have parents', () => {
  const server = one(3, 1, 'java', { threads: 40 });
  const loop = [one(4, 2, 'bash'), ...many(50, 4, 'sleep')];
  expect(processHogs({ cli, tools: [server, ...loop] }, 100)).toEqual(loop);
  const orphans = many(50, 1, 'bash');
  expect(processHogs({ cli, tools: [server, ...orphans] }, 100)).toEqual(orphans);
});

test('a chain of thousands of processes, and a loop of reused ids, are each one command', () => {
  const chain = Array.from({ length: 8000 }, (_, index) => one(9000 - index, 8999 - index, 'sh'));
  expect(processHogs({ cli, tools: chain }, 4000)).toHaveLength(8000);
  expect(processHogs({ cli, tools: [one(5, 6, 'a'), one(6, 5, 'b')] }, 31)).toHaveLength(2);
});

test('a writer is judged by what it wrote since the files were last measured', () => {
  const tools = [one(3, 1, 'postgres', { written: 5005 }), one(4, 2, 'dd', { written: 95 })];
  expect(names(diskHogs({ cli, tools }, new Map([[3, 5000]]), 100))).toEqual(['dd']);
});

test('the CLI is the hog only when it leaves its commands next to nothing', () => {
  expect([isCliTheHog({ cli, tools: [] }, 'memory', 400), isCliTheHog({ cli, tools: [] }, 'memory', 350)]).toEqual([
    false,
    true,
  ]);
});
