import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, openSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '@/guard/errors';
import { Refusal } from '../errors';
import { asUser, ROOT_ENVIRONMENT } from '../protocol/drop';
import type { Layout } from '../protocol/layout';
import type { OperationInput } from '../protocol/supervisor';
import { run } from '../run';

export function bundleFile(layout: Layout, projectId: string): string {
  return path.join(layout.bundles, `${projectId}.bundle`);
}

/** Git runs programs that a repository names, so it runs as the folder's owner. Only commits leave the folder. */
export async function bundleRepository(layout: Layout, input: OperationInput<'bundleRepository'>): Promise<void> {
  if (!existsSync(input.folder)) throw new Refusal('not_found', 'There is no such folder on this machine.');
  const folder = realpathSync(input.folder);
  if (`${folder}/`.startsWith(`${layout.data}/`))
    throw new Refusal('invalid', "A project cannot come from Agent Guard's own data folder.");

  const { uid, gid } = statSync(folder);
  const git = [...asUser(uid, gid), 'git', '-C', folder];
  const env = { ...ROOT_ENVIRONMENT, GIT_CEILING_DIRECTORIES: path.dirname(folder) };
  const shallow = await run([...git, 'rev-parse', '--is-shallow-repository'], { env }).catch(() => {
    throw new Refusal('invalid', 'That folder is not the top of a git repository that its owner can read.');
  });
  if (shallow.trim() === 'true')
    throw new Refusal('invalid', 'That repository is shallow. Run `git fetch --unshallow` in it first.');

  const draft = path.join(layout.bundles, randomUUID());
  const outputTo = openSync(draft, 'wx', 0o644);
  try {
    await run([...git, 'bundle', 'create', '--quiet', '-', '--branches', '--tags', 'HEAD'], { env, outputTo });
    renameSync(draft, bundleFile(layout, input.projectId));
  } catch (error) {
    const empty = /empty bundle|ambiguous argument 'HEAD'/.test(messageOf(error));
    throw new Refusal(
      'invalid',
      empty ? 'That repository has no commits yet.' : `Git could not read it: ${messageOf(error)}`,
    );
  } finally {
    closeSync(outputTo);
    rmSync(draft, { force: true });
  }
}
