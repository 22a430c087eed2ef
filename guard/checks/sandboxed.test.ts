import { afterAll, expect, test } from 'vitest';
import { judge } from '../engine';
import { busyRepository, DEFAULT_POLICY } from './testing/repository';

const { world, workspace, remove } = busyRepository();
afterAll(remove);

test.each([
  ['rm -rf /var/tmp/*', 'block', 'allow'],
  ['echo done > ~/Documents/notes.txt', 'ask', 'allow'],
  ['rm -rf ~/Documents', 'block', 'block'],
  ['rm -rf ../project', 'block', 'block'],
])('%s: %s without a sandbox, and %s in one', (command, ...expected) => {
  const call = { tool: 'Bash', input: { command }, cwd: workspace };
  const decisions = [false, true].map((isSandboxed) => judge(call, DEFAULT_POLICY, { ...world, isSandboxed }).decision);
  expect(decisions).toEqual(expected);
});
