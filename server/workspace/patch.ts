import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { CHECKOUT_LIMITS } from '@/common/limits';
import { asFields, fieldsOf, type Git, lineOf, withSettings, withTempFolder, withVariables } from './git';
import { refuseLeakingPatch } from './leaks';
import { declaredSubmodules, gitlinksIn, whyUnfetchable } from './submodules';
import { stageWork, type Work } from './work';
import { copyIndex, statOf } from './work-trees';

const MAX_BYTES = CHECKOUT_LIMITS.patchMb * 1e6;
/** A file may shrink in a patch, or change by one line. Past this, the files are not even read. */
const MAX_READ_BYTES = 10 * MAX_BYTES;
const TOO_LARGE = `The patch would be over ${CHECKOUT_LIMITS.patchMb} MB. Have the agent ignore or remove large files.`;

/** All the work since the start, for `git apply`. In base64. It writes nothing into the checkout. */
export function makePatch(work: Work, repository?: string): Promise<string> {
  const { repo, baseCommit } = work;
  return withTempFolder(async (temp) => {
    const env = {
      GIT_INDEX_FILE: path.join(temp, 'index'),
      GIT_OBJECT_DIRECTORY: path.join(temp, 'objects'),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: path.join(repo.gitDir, 'objects'),
    };
    mkdirSync(env.GIT_OBJECT_DIRECTORY);
    copyIndex(repo.index, env.GIT_INDEX_FILE);
    const git = withVariables(withSettings(repo.git, [`lfs.storage=${temp}/lfs`]), env);

    refuseLarge(work, await fieldsOf(git(['ls-files', '-z', '--modified', '--others', '--exclude-standard'])));
    await stageWork(work, git, baseCommit);
    await stageLfsContent(work, git);
    const tree = await lineOf(git(['write-tree']));
    const links = await gitlinksIn(git, 'diff-tree', baseCommit, tree);
    const why = await whyUnfetchable(work, links, await declaredSubmodules(git, [tree], repository ?? repo.workspace));
    if (why) throw new Error(`No patch was made: ${why}`);

    const args = ['diff-tree', '-p', '-M', '--binary', baseCommit, tree];
    const patch = Buffer.from(await git(args, { encoding: 'latin1' }), 'latin1');
    if (patch.length === 0) throw new Error('There is no patch: nothing has changed in this repository itself.');
    if (patch.length > MAX_BYTES) throw new Error(TOO_LARGE);
    await refuseLeakingPatch(work, patch.toString());
    return patch.toString('base64');
  });
}

/** Git LFS stages a pointer, and its content is on no server. `git apply` compares the old side as a pointer. */
async function stageLfsContent(work: Work, git: Git): Promise<void> {
  const changed = ['diff-index', '--cached', '-z', '--name-only', '-M100%', '--diff-filter=AMT', work.baseCommit];
  const attributes = await fieldsOf(git(['check-attr', '-z', '--stdin', 'filter'], { input: await git(changed) }));
  const files = attributes.filter((_, at) => at % 3 === 0 && attributes[at + 2] === 'lfs');
  refuseLarge(work, files);
  const entries: string[] = [];
  for (const file of files) {
    const stat = statOf(work.repo.workspace, file);
    if (!stat?.isFile()) continue;
    const id = await lineOf(git(['hash-object', '-w', '--no-filters', '--', file]));
    entries.push(`${stat.mode & 0o100 ? '100755' : '100644'} ${id}\t${file}`);
  }
  await git(['update-index', '-z', '--index-info'], { input: asFields(entries) });
}

function refuseLarge({ repo }: Work, files: string[]): void {
  const bytes = files.reduce((sum, file) => sum + (statOf(repo.workspace, file)?.size ?? 0), 0);
  if (bytes > MAX_READ_BYTES) throw new Error(TOO_LARGE);
}
