import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Git, gitFor, lineOf, OUR_IDENTITY, withVariables } from '../git';
import type { SessionRepo } from '../session-repo';
import type { Manifest } from './manifest';

/** It outranks the repository's own attributes, so that files go in and come out byte for byte. */
const NO_CONVERSION = '* -text -eol -filter -ident -working-tree-encoding -export-ignore -export-subst\n';
const OWN_SETTINGS = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', ...OUR_IDENTITY };

export function isGitCheckpoint(id: string): boolean {
  return id.length >= 40;
}

/**
 * Version 0.2 kept a session's checkpoints as commits in a repository of their own. They can still be shown and restored.
 * It starts as hard links to the checkout's objects, so it takes room only for what has changed.
 */
export class CheckpointStore {
  readonly folder: string;
  /** Remembers the working tree's last state, so that only changed files are read again. */
  readonly index: string;
  readonly git: Git;

  constructor(readonly repo: SessionRepo) {
    this.folder = path.join(repo.state, 'checkpoints');
    this.index = path.join(this.folder, 'index');
    this.git = withVariables(gitFor(repo.shell, this.folder, repo.workspace), OWN_SETTINGS);
  }

  async create(): Promise<void> {
    if (existsSync(this.folder)) return;
    const draft = `${this.folder}-${randomUUID()}`;
    try {
      const clone = ['clone', '-q', '--bare', '--template=', '-c', 'core.compression=1', '--', this.repo.gitDir, draft];
      await this.repo.shell(['git', ...clone], { env: OWN_SETTINGS });
      mkdirSync(path.join(draft, 'info'), { recursive: true });
      writeFileSync(path.join(draft, 'info/attributes'), NO_CONVERSION);
      if (!existsSync(this.folder)) renameSync(draft, this.folder);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }

  async add(tree: string, manifest: Manifest): Promise<string> {
    const id = await lineOf(this.git(['commit-tree', tree], { input: JSON.stringify(manifest) }));
    await this.git(['update-ref', `refs/checkpoints/${id}`, id]);
    return id;
  }

  async count(): Promise<number> {
    if (!existsSync(this.folder)) return 0;
    return (await this.git(['for-each-ref', 'refs/checkpoints'])).split('\n').length - 1;
  }
}

interface Copy {
  from: Git;
  /** The other repository's folder. */
  to: string;
  /** A commit that it has. History is searched only back to there. */
  has?: string;
  index: string;
  manifest: Pick<Manifest, 'head' | 'stashes'>;
}

/** Gives another repository what it lacks of HEAD, the stashes and the index. */
export async function copyObjects({ from, to, has, index, manifest }: Copy): Promise<void> {
  const objects = path.join(to, 'objects');
  const revisions = [manifest.head, ...manifest.stashes.map(({ commit }) => commit), has && `^${has}`];
  // With the other as an alternate, `--local` skips all that it has.
  await from(
    [
      'pack-objects',
      '-q',
      '--revs',
      '--indexed-objects',
      '--local',
      '--non-empty',
      '--window=0',
      path.join(objects, 'pack/pack'),
    ],
    {
      input: revisions.map((revision) => (revision ? `${revision}\n` : '')).join(''),
      env: { GIT_INDEX_FILE: index, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects) },
    },
  );
}
