import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { CHECKOUT_LIMITS } from '@/common/limits';
import { counted } from '@/common/text';
import type { AccountJobResult } from '../protocol/account-jobs';
import { fieldsOf, type Git, gitFor, lineOf, resolve, withTempFolder } from './git';
import { CheckpointStore } from './git-checkpoints/store';
import { countMissingOnServers } from './on-server';
import type { SessionRepo } from './session-repo';
import type { Work } from './work';
import { openWorkTrees, statOf, type WorkTree } from './work-trees';

interface Loss {
  count: number;
  noun: [one: string, many: string];
  /** Changes whenever the work does. */
  identity: unknown;
}

type Repository = Pick<WorkTree, 'git' | 'commonDir' | 'startCommit'>;

/** What only this checkout holds, in words. Ignored files, such as dependencies, do not count. */
export function unsavedWork(work: Work, branch: string, repository?: string): Promise<AccountJobResult<'unsavedWork'>> {
  return withTempFolder(async (temp) => {
    const { repo, mask } = work;
    const items: string[] = [];
    const fingerprint = createHash('sha256');
    const add = (place: string, losses: Loss[]): void => {
      for (const { count, noun, identity } of losses.filter((loss) => loss.count > 0)) {
        items.push(mask(`${count} ${noun[count === 1 ? 0 : 1]}${place && `, in ${place}`}`));
        fingerprint.update(JSON.stringify([items.at(-1), identity]));
      }
    };

    const seen = new Set<string>();
    for (const tree of await openWorkTrees(work, temp)) {
      add(tree.prefix, [await uncommittedFiles(work, tree)]);
      if (seen.has(tree.commonDir)) continue;
      seen.add(tree.commonDir);
      const own = tree.prefix ? undefined : { branch, repository };
      add(tree.prefix, [...(await unsavedCommits(work, tree, own)), ...(await stashesAndWorktrees(tree.git))]);
    }
    // A submodule that was removed or emptied leaves its repository behind.
    const modules = path.join(repo.gitDir, 'modules');
    for (const commonDir of repositoriesUnder(modules).filter((folder) => !seen.has(folder))) {
      const git = gitFor(repo.shell, commonDir, repo.workspace);
      const losses = [...(await unsavedCommits(work, { git, commonDir })), ...(await stashesAndWorktrees(git))];
      add(`the former submodule ${path.relative(modules, commonDir)}`, losses);
    }
    const checkpoints = (await new CheckpointStore(repo).count()) + (await countLosses(repo));
    add('', [
      { count: checkpoints, noun: ['checkpoint of discarded work', 'checkpoints of discarded work'], identity: '' },
    ]);

    const rest = items.splice(CHECKOUT_LIMITS.unsavedItems - 1);
    if (rest.length > 0) items.push(`${counted(rest.length, 'more item')} in other repositories`);
    return { items, fingerprint: fingerprint.digest('hex') };
  });
}

async function countLosses({ store: folder }: SessionRepo): Promise<number> {
  if (!existsSync(folder)) return 0;
  const store = new (await import('@/guard/checkpoints/store')).Store(folder);
  try {
    return store.countLosses();
  } finally {
    store.close();
  }
}

async function uncommittedFiles({ isSecret }: Work, { git, folder, prefix, untracked }: WorkTree): Promise<Loss> {
  const status = await fieldsOf(
    git(['status', '--porcelain', '-z', '--no-renames', '-uno', '--ignore-submodules=all']),
  );
  const files = [...new Set([...status.map((entry) => entry.slice(3)), ...untracked])].filter(
    (file) => !isSecret(prefix + file),
  );
  return {
    count: files.length,
    noun: ['file with uncommitted changes', 'files with uncommitted changes'],
    identity: files.map((file) => {
      const stat = statOf(folder, file);
      return [file, stat?.size, stat?.mtimeMs];
    }),
  };
}

/** `own` is given for the checkout itself, whose server is the project's, whatever `origin` has become. */
async function unsavedCommits(
  { repo }: Work,
  { git, commonDir, startCommit }: Repository,
  own?: { branch: string; repository?: string },
): Promise<Loss[]> {
  const linesOf = async (args: string[]): Promise<string[]> => (await git(args)).split('\n').filter(Boolean);
  const others = ['stash', 'tags/*', 'remotes/*'].map((refs) => `--exclude=refs/${refs}`);
  const tips = await linesOf(['rev-list', '--no-walk', ...others, '--all']);
  const pushed = own && (await resolve(git, `refs/remotes/origin/${own.branch}`));
  const revisions = [...tips, ...(pushed ? [pushed] : []), ...(startCommit ? [`^${startCommit}`] : [])];
  const count = async (...more: string[]): Promise<number> =>
    Number(
      await lineOf(
        git(['rev-list', '--count', '--stdin', ...more], { input: revisions.map((id) => `${id}\n`).join('') }),
      ),
    );
  const commits = (count: number, one: string, many: string): Loss => ({
    count,
    noun: [`commit ${one}`, `commits ${many}`],
    identity: revisions,
  });
  const notPushed = (count: number): Loss => commits(count, 'that was not pushed', 'that were not pushed');

  const [all, unpushed] = await Promise.all([count(), count('--not', '--remotes')]);
  if (all === unpushed) return [notPushed(unpushed)];

  const remotes = (await linesOf(['remote'])).filter((name) => !own?.repository || name !== 'origin');
  const urls = await Promise.all(remotes.map((name) => lineOf(git(['remote', 'get-url', '--', name]))));
  const addresses = [...(own?.repository ? [own.repository] : []), ...urls].filter(
    // A clone of the checkout goes with it.
    (address) => !address.startsWith('.') && !`${address}/`.startsWith(`${repo.workspace}/`),
  );
  try {
    const missing = Math.min(all, await countMissingOnServers(repo.shell, { revisions, commonDir }, addresses));
    const lost = 'that the server no longer has';
    return [notPushed(Math.min(unpushed, missing)), commits(missing - unpushed, lost, lost)];
  } catch {
    const unknown = 'that the server may no longer have (it could not be asked)';
    return [notPushed(unpushed), commits(all - unpushed, unknown, unknown)];
  }
}

async function stashesAndWorktrees(git: Git): Promise<Loss[]> {
  const stashes = await fieldsOf(git(['stash', 'list', '-z', '--format=%H']));
  const worktrees = (await git(['worktree', 'list', '--porcelain'])).match(/^worktree .*/gm)?.slice(1) ?? [];
  return [
    { count: stashes.length, noun: ['stash', 'stashes'], identity: stashes },
    { count: worktrees.length, noun: ['linked worktree', 'linked worktrees'], identity: worktrees },
  ];
}

/** A submodule's name may hold slashes, and its own submodules are inside its repository. */
function repositoriesUnder(folder: string): string[] {
  if (!existsSync(folder)) return [];
  if (existsSync(path.join(folder, 'HEAD'))) return [folder, ...repositoriesUnder(path.join(folder, 'modules'))];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => repositoriesUnder(path.join(folder, name)));
}
