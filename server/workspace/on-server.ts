import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gitFor, lineOf, objectFormatOf, withTempFolder } from './git';
import { LISTING_MS, UNATTENDED } from './remote';
import type { Shell } from './shell';

export interface Commits {
  /** For `git rev-list`: ids, and `^` before those whose history does not count. */
  revisions: string[];
  /** The repository that holds them, if there is one here. */
  commonDir?: string;
}

/**
 * Asks the servers, since a remote-tracking branch says only what one of them once had.
 * Commits that are neither here nor there count as infinitely many. It throws if a server cannot be read.
 */
export function countMissingOnServers(
  shell: Shell,
  { revisions, commonDir }: Commits,
  addresses: string[],
): Promise<number> {
  return withTempFolder(async (scratch) => {
    await shell(['git', 'init', '-q', '--bare', `--object-format=${objectFormatOf(String(revisions[0]))}`, scratch]);
    if (commonDir) borrowObjects(commonDir, scratch);
    const git = gitFor(shell, scratch, scratch);
    const tips: string[] = [];
    const count = async (): Promise<number> => {
      const types = await git(['cat-file', '--batch-check'], { input: tips.join('\n') });
      const known = [...types.matchAll(/^(\w+) (commit|tag) /gm)].map(([, id]) => `^${id}`);
      const input = `${[...revisions, ...known].join('\n')}\n`;
      return lineOf(git(['rev-list', '--count', '--stdin'], { input })).then(Number, () => Infinity);
    };

    let missing = await count();
    for (const [at, address] of addresses.entries()) {
      const listing = await git([...UNATTENDED, 'ls-remote', '--', address], { timeoutMs: LISTING_MS });
      for (const [id] of listing.matchAll(/^\w+/gm)) tips.push(id);
      if ((await count()) === 0) return 0;
      // A branch that has moved on may still hold them.
      const refs = ['heads', 'tags'].map((kind) => `+refs/${kind}/*:refs/${at}/${kind}/*`);
      await git([...UNATTENDED, 'fetch', '-q', '--no-tags', '--no-recurse-submodules', '--', address, ...refs]);
      missing = await count();
      if (missing === 0) break;
    }
    return missing;
  });
}

function borrowObjects(commonDir: string, scratch: string): void {
  writeFileSync(path.join(scratch, 'objects/info/alternates'), path.join(commonDir, 'objects'));
  const shallow = path.join(commonDir, 'shallow');
  if (existsSync(shallow)) copyFileSync(shallow, path.join(scratch, 'shallow'));
}
