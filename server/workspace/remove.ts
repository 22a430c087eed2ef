import { existsSync } from 'node:fs';
import { withMirror } from './checkout';
import type { SessionRepo } from './session-repo';

export async function removeCheckout(repo: SessionRepo, mirrorOf?: string): Promise<void> {
  const folders = [repo.workspace, repo.draft, repo.state, repo.store];
  // Some tools leave folders read-only.
  for (const folder of folders.filter(existsSync))
    await repo.shell(['find', folder, '-type', 'd', '!', '-perm', '-u=rwx', '-exec', 'chmod', 'u+rwx', '{}', ';']);
  await repo.shell(['rm', '-rf', '--', ...folders]);
  if (mirrorOf) await repo.shell([...withMirror(repo.mirror(mirrorOf)), 'rm', '-rf', '--', repo.mirror(mirrorOf)]);
}
