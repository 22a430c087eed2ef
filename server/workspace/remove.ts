import { existsSync } from 'node:fs';
import { withMirror } from './checkout';
import { CheckpointStore } from './checkpoints/store';
import { fieldsOf, lineOf } from './git';
import type { SessionRepo } from './session-repo';
import type { Work } from './work';

/** What only this checkout holds, in words. Ignored files, such as dependencies, do not count. */
export async function unsavedWork({ repo, baseCommit, isSecret }: Work): Promise<string[]> {
  const { git } = repo;
  const [status, commits, stashes, worktrees, checkpoints] = await Promise.all([
    fieldsOf(git(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'])),
    lineOf(
      git([
        'rev-list',
        '--count',
        '--exclude=refs/stash',
        '--exclude=refs/tags/*',
        '--all',
        '--not',
        '--remotes',
        baseCommit,
      ]),
    ),
    fieldsOf(git(['stash', 'list', '-z'])),
    lineOf(git(['worktree', 'list', '--porcelain'])),
    new CheckpointStore(repo).count(),
  ]);
  const counts: [number, string, string][] = [
    [
      status.filter((entry) => !isSecret(entry.slice(3))).length,
      'file with uncommitted changes',
      'files with uncommitted changes',
    ],
    [Number(commits), 'commit that was not pushed', 'commits that were not pushed'],
    [stashes.length, 'stash', 'stashes'],
    [
      worktrees.split('\n').filter((field) => field.startsWith('worktree ')).length - 1,
      'linked worktree',
      'linked worktrees',
    ],
    [checkpoints, 'checkpoint of discarded work', 'checkpoints of discarded work'],
  ];
  return counts.filter(([count]) => count > 0).map(([count, one, many]) => `${count} ${count === 1 ? one : many}`);
}

export async function removeCheckout(repo: SessionRepo, mirrorOf?: string): Promise<void> {
  const folders = [repo.workspace, repo.draft, repo.state];
  // Some tools leave folders read-only.
  for (const folder of folders.filter(existsSync))
    await repo.shell(['find', folder, '-type', 'd', '!', '-perm', '-u=rwx', '-exec', 'chmod', 'u+rwx', '{}', ';']);
  await repo.shell(['rm', '-rf', '--', ...folders]);
  if (mirrorOf) await repo.shell([...withMirror(repo.mirror(mirrorOf)), 'rm', '-rf', '--', repo.mirror(mirrorOf)]);
}
