import { expect, test } from 'vitest';
import { compilePolicy, judge } from '../engine';
import { EXAMPLE_WORLD } from '../rules/examples';
import { Shortlist } from './shortlist';
import { ran } from './testing/calls';

const policy = compilePolicy({
  extends: ['recommended'],
  rules: [
    { id: 'commands', match: 'commands', any: ['^ship (app|docs)', 'c\\+\\+'] },
    { id: 'folded', any: ['ONE two'], norm: true, flags: 'i' },
    { id: 'wordless', any: ['^\\d+$'] },
    { id: 'file', tool: 'Write', field: 'file_path', any: ['\\.lock$'] },
    { id: 'tool', tool: 'WebSearch' },
  ],
});
const shortlist = new Shortlist([...policy.rules]);
const other = (tool: string, input = {}) => ({ tool, input, cwd: EXAMPLE_WORLD.workspace });

test.for([
  ran(`X=sh; sudo "$X"i'p' app`),
  ran('c++ a.cc'),
  ran('one\nTWO'),
  ran('42'),
  ran('rm -rf ~'),
  other('Write', { file_path: 'a.lock' }),
  other('apply_patch', { command: '*** Begin Patch\n*** Add File: a.lock\n+x\n*** End Patch' }),
  other('WebSearch'),
])('keeps every rule that fires on $input', (call) => {
  const { hits } = judge(call, policy, EXAMPLE_WORLD);
  expect(hits).not.toEqual([]);
  expect(judge(call, { rules: shortlist.for(call, EXAMPLE_WORLD), errors: [] }, EXAMPLE_WORLD).hits).toEqual(hits);
});

test('leaves out regex rules that cannot fire', () => {
  const own = shortlist.for(ran('ls'), EXAMPLE_WORLD).filter(({ source }) => !source.pack);
  expect(own.map(({ source }) => source.id)).toEqual(['wordless', 'tool']);
});
