import { existsSync } from 'node:fs';
import path from 'node:path';
import { withMirror } from './checkout';
import type { SessionRepo } from './session-repo';

export async function removeCheckout(repo: SessionRepo, mirrorOf?: string): Promise<void> {
  // Version 0.2 made a checkout under the second name.
  const folders = [repo.workspace, `${repo.workspace}.new`, repo.state, repo.store];
  // Some tools leave folders read-only.
  for (const folder of folders.filter(existsSync))
    await repo.shell(['find', folder, '-type', 'd', '!', '-perm', '-u=rwx', '-exec', 'chmod', 'u+rwx', '{}', ';']);
  await repo.shell(['rm', '-rf', '--', ...folders]);
  const mirror = mirrorOf && repo.mirror(mirrorOf);
  if (mirror && existsSync(path.dirname(mirror))) await repo.shell([...withMirror(mirror), 'rm', '-rf', '--', mirror]);
}
