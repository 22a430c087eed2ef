import { execFileSync } from 'node:child_process';

const DESCRIBE = `
  export GIT_OPTIONAL_LOCKS=0
  find . -path ./.git -prune -o ! -type d -printf '%p %y %m %l\\n' | sort
  find . -path ./.git -prune -o -type f -exec sha256sum {} + | sort
  git ls-files --stage -v; git status --porcelain --branch; git rev-parse HEAD; git stash list --format='%H %gs'
  cat .git/MERGE_HEAD 2>/dev/null || true`;

/** Every file's bytes, type and permissions, with the index, HEAD and the stashes. It runs as the folder's owner. */
export function stateOf(folder: string, owner?: { uid: number; gid: number }): string {
  const env = { PATH: '/usr/bin:/bin' } as unknown as NodeJS.ProcessEnv;
  return execFileSync('bash', ['--norc', '-ec', DESCRIBE], {
    cwd: folder,
    env,
    encoding: 'latin1',
    uid: owner?.uid,
    gid: owner?.gid,
  });
}
