import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Checkout } from '../protocol/launch';
import type { Shell } from './shell';

const NEVER_ASK = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_SSH_COMMAND: 'ssh -o BatchMode=yes -o StrictHostKeyChecking=accept-new',
};
const FIRST_COMMIT = [
  '-c',
  'user.name=Agent Guard',
  '-c',
  'user.email=agent-guard@localhost',
  'commit',
  '--allow-empty',
  '-qm',
  'Start',
];

export interface CheckoutPlace {
  home: string;
  workspace: string;
  /** Where the supervisor put a local project's commits. */
  bundle: string;
}

export interface Base {
  baseCommit: string;
  baseBranch: string;
}

/** Makes the session's own checkout, on its own branch. A half-made one never takes the workspace's name. */
export async function checkOut(
  shell: Shell,
  checkout: Checkout,
  { home, workspace, bundle }: CheckoutPlace,
): Promise<Base> {
  const draft = `${workspace}.new`;
  const git = async (...args: string[]): Promise<string> => (await shell(['git', '-C', draft, ...args])).trim();
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { recursive: true });

  const source = checkout.source === 'local' ? bundle : checkout.repository;
  const mirror = path.join(home, '.cache/agent-guard', `${checkout.projectId}.git`);
  const branches = source ? await refreshMirror(shell, mirror, source) : [];
  const baseBranch = checkout.baseBranch ?? branches[0] ?? 'main';
  if (branches.length === 0) {
    await git('init', '-q', '-b', baseBranch);
    await git(...FIRST_COMMIT);
  } else if (branches.includes(baseBranch)) {
    await shell(['flock', `${mirror}.lock`, 'git', 'clone', '-q', '--branch', baseBranch, '--', mirror, draft]);
    await git('remote', 'remove', 'origin');
  } else {
    throw new Error(`The repository has no branch named ${baseBranch}.`);
  }
  if (checkout.source === 'remote' && source) {
    await git('remote', 'add', 'origin', '--', source);
    await git('fetch', '-q', mirror, '+refs/heads/*:refs/remotes/origin/*');
  }
  await git('switch', '-q', '-c', checkout.branch);
  const baseCommit = await git('rev-parse', 'HEAD');
  renameSync(draft, workspace);
  return { baseCommit, baseBranch };
}

/** Each account keeps one mirror of a project, so later sessions fetch only what is new. Returns its branches, the default first. */
async function refreshMirror(shell: Shell, mirror: string, source: string): Promise<string[]> {
  mkdirSync(path.dirname(mirror), { recursive: true });
  const inTurn = ['flock', `${mirror}.lock`, 'git'];
  if (!existsSync(path.join(mirror, 'objects'))) await shell([...inTurn, 'init', '-q', '--bare', mirror]);
  const listing = await shell(['git', 'ls-remote', '--symref', '--', source, 'HEAD', 'refs/heads/*'], {
    env: NEVER_ASK,
  });
  const heads = [...listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)].map(([, commit, name = '']) => ({
    commit,
    name,
  }));
  if (heads.length === 0) return [];
  const refs = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];
  await shell([...inTurn, '-C', mirror, 'fetch', '-q', '--prune', '--', source, ...refs], { env: NEVER_ASK });

  // A bundle does not name its default branch, only that branch's commit.
  const named = listing.match(/^ref: refs\/heads\/(.+)\tHEAD$/m)?.[1];
  const head = listing.match(/^(\w+)\tHEAD$/m)?.[1];
  const likelihood = ({ commit, name }: (typeof heads)[number]): number =>
    (name === named ? 4 : 0) + (commit === head ? 2 : 0) + (['main', 'master'].includes(name) ? 1 : 0);
  return heads.toSorted((a, b) => likelihood(b) - likelihood(a)).map(({ name }) => name);
}
