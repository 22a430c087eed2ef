import { expect, test } from 'vitest';
import type { Git } from './git';
import { readObjects } from './objects';

const OUTPUT = Buffer.from('9 blob a b.txt\nxxsecretx\n3 commit \nsec\n0 blob empty\n\n3 blob c\nret\n');

test.each([1, 2, 3, 7, 20, 100])(
  'a run is found wherever the output is cut, and only within an object: %i',
  async (size) => {
    const git: Git = async (_args, options) => {
      for (let at = 0; at < OUTPUT.length; at += size) options?.onBytes?.(OUTPUT.subarray(at, at + size));
      return '';
    };
    const holders = new Set<string>();
    await readObjects(git, '', 6, (bytes, { name }) => bytes.includes('secret') && holders.add(name));
    expect([...holders]).toEqual(['a b.txt']);
  },
);
