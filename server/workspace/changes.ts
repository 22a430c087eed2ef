import { existsSync } from 'node:fs';
import path from 'node:path';
import { CHECKOUT_LIMITS } from '@/common/limits';
import type { AccountJobInput, AccountJobResult, DiffView, FileChange } from '../protocol/account-jobs';
import { type Censor, describeFiles, joinDiffs, statusOf } from './diff';
import { asFields, fieldsOf, type Git, resolve, withTempFolder, withVariables } from './git';
import type { Work } from './work';
import { type Difference, differencesFrom, emptyTree, openWorkTrees, statOf, type WorkTree } from './work-trees';

/** Files past these sizes are listed without being opened. */
const READ_BYTES = { each: 2 ** 20, all: 32 * 2 ** 20 };

/** Writes nothing into the checkout, and opens only the files that it shows. */
export function describeChanges(
  work: Work,
  { branch }: AccountJobInput<'changes'>,
): Promise<AccountJobResult<'changes'>> {
  return withTempFolder(async (temp) => {
    const { repo, baseCommit, isSecret, mask } = work;
    const { git } = repo;
    const head = (await resolve(git, 'HEAD')) ?? baseCommit;
    const [trees, onServer, subjects] = await Promise.all([
      openWorkTrees(work, temp),
      resolve(git, `refs/remotes/origin/${branch}`),
      fieldsOf(git(['log', '-z', '--format=%s', `--max-count=${CHECKOUT_LIMITS.commits}`, `${baseCommit}..${head}`])),
    ]);
    const [checkout, ...inner] = trees as [WorkTree, ...WorkTree[]];
    const sinceStart = await differencesFrom(checkout, baseCommit);
    const sinceHead = head === baseCommit ? sinceStart : await differencesFrom(checkout, head);

    const diffs = [await describeWorkTree(checkout, baseCommit, sinceStart, work)];
    const repositories: string[] = [];
    for (const tree of inner) {
      const start = tree.startCommit ?? (await lastFetchedCommit(tree.git));
      const diff = await describeWorkTree(tree, start, await differencesFrom(tree, start), work);
      diffs.push(diff);
      if (diff.fileCount > 0 || !tree.startCommit) repositories.push(tree.prefix);
    }

    const present = work.projectFiles.filter((file) => existsSync(path.join(repo.workspace, file)));
    const secret = sinceStart.map((file) => file.path).filter(isSecret);
    const listed = (paths: string[]): string[] => [...new Set(paths)].slice(0, CHECKOUT_LIMITS.files).map(mask);
    return {
      ...joinDiffs(diffs),
      commits: subjects.map((subject) => mask(subject).slice(0, 200)),
      uncommitted: sinceHead.some((file) => !isSecret(file.path)),
      pushed: onServer === head ? 'all' : onServer ? 'behind' : 'never',
      leftOut: listed([...present, ...secret]),
      repositories: listed(repositories),
    };
  });
}

async function describeWorkTree(
  { git, folder, prefix }: WorkTree,
  start: string,
  differences: Difference[],
  censor: Censor,
): Promise<DiffView> {
  const all = differences.filter((file) => !censor.isSecret(prefix + file.path));
  const read: Difference[] = [];
  const unread: FileChange[] = [];
  let bytesLeft = READ_BYTES.all;
  for (const file of all.slice(0, CHECKOUT_LIMITS.files)) {
    const size = file.newId || file.status === 'D' ? 0 : (statOf(folder, file.path)?.size ?? Infinity);
    if (size > Math.min(READ_BYTES.each, bytesLeft)) {
      unread.push({ path: censor.mask(file.path), status: statusOf(file.status) });
    } else {
      bytesLeft -= size;
      read.push(file);
    }
  }
  const diff = await readDifferences(git, start, read, censor.mask);

  const inCheckout = (file: string): string => censor.mask(prefix) + file;
  const files = [...diff.files, ...unread]
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .map((file) => ({ ...file, path: inCheckout(file.path), oldPath: file.oldPath && inCheckout(file.oldPath) }));
  return { files, fileCount: diff.fileCount + all.length - read.length };
}

/** Through an index that holds only these files, so that the time does not depend on how many others there are. */
function readDifferences(git: Git, start: string, files: Difference[], mask: Censor['mask']): Promise<DiffView> {
  return withTempFolder(async (temp) => {
    const small = withVariables(git, { GIT_INDEX_FILE: path.join(temp, 'index') });
    const paths = (some: Difference[]): string[] => some.map((file) => file.path);
    // A new entry has no size or time, so git reads the file and not the object, unless it is told to trust the entry.
    const entries = files
      .filter(({ status }) => status !== 'D')
      .map((file) => `${file.mode} ${file.newId ?? file.oldId ?? start}\t${file.path}`);
    await small(['update-index', '-z', '--index-info'], { input: asFields(entries) });
    const known = paths(files.filter(({ newId }) => newId));
    await small(['update-index', '--assume-unchanged', '-z', '--stdin'], { input: asFields(known) });
    return describeFiles(small, start, paths(files), { isSecret: () => false, mask });
  });
}

/** Where the session's own work starts in a repository that it cloned or created. */
async function lastFetchedCommit(git: Git): Promise<string> {
  const head = await resolve(git, 'HEAD');
  if (!head) return emptyTree(git);
  const own = await git(['rev-list', '--boundary', head, '--not', '--remotes']);
  return own ? (own.match(/^-(\w+)/m)?.[1] ?? emptyTree(git)) : head;
}
