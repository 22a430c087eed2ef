import { existsSync } from 'node:fs';
import path from 'node:path';
import { maskKnown } from '@/guard/audit/redact';
import type { ErrandInput, ErrandResult, InCheckout } from '../protocol/errand';
import { LIMITS } from '../protocol/limits';
import { type Censor, describeDiff } from './diff';
import { asFields, fieldsOf, lineOf, resolve, withScratchIndex, withVariables } from './git';
import type { Place } from './place';
import { projectFiles, secretFileTest } from './secret-files';

const FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul'];

/** A session's checkout, as an errand sees it. */
export interface Work extends Censor {
  place: Place;
  baseCommit: string;
  projectFiles: string[];
  secrets: string[];
}

export async function openWork(place: Place, checkout: InCheckout, secrets: string[]): Promise<Work> {
  place.requireCheckout();
  return {
    ...{ place, secrets, baseCommit: checkout.baseCommit },
    projectFiles: projectFiles(place, checkout),
    isSecret: await secretFileTest(place, checkout),
    mask: (text) => maskKnown(text, secrets),
  };
}

/**
 * The tree that committing everything would give, with secret files as they are in `reference`.
 * The checkout's own index is left alone.
 */
export function treeOfWork({ place, isSecret }: Work, reference: string): Promise<{ tree: string; leftOut: string[] }> {
  return withScratchIndex(place.state, place.index, async (index) => {
    const git = withVariables(place.git, { GIT_INDEX_FILE: index });
    const untracked = await fieldsOf(git(['ls-files', '-z', '--others', '--exclude-standard']));
    const nested = untracked.filter((file) => file.endsWith('/'));
    await git(['add', '--all', ...FROM_INPUT], {
      input: asFields(['.', ...nested.map((folder) => `:(exclude,literal)${folder}`)]),
    });
    const secret = (await fieldsOf(git(['diff-index', '--cached', '-z', '--name-only', reference]))).filter(isSecret);
    if (secret.length > 0)
      await git(['--literal-pathspecs', 'reset', '-q', ...FROM_INPUT, reference], { input: asFields(secret) });
    return { tree: await lineOf(git(['write-tree'])), leftOut: [...secret, ...nested] };
  });
}

export async function describeChanges(
  work: Work,
  { branch }: ErrandInput<'changes'>,
): Promise<ErrandResult<'changes'>> {
  const { place, baseCommit, isSecret, mask } = work;
  const { git } = place;
  const head = (await resolve(git, 'HEAD')) ?? baseCommit;
  const [{ tree, leftOut }, onServer, subjects] = await Promise.all([
    treeOfWork(work, baseCommit),
    resolve(git, `refs/remotes/origin/${branch}`),
    fieldsOf(git(['log', '-z', '--format=%s', `--max-count=${LIMITS.commits}`, `${baseCommit}..${head}`])),
  ]);
  const [diff, sinceHead] = await Promise.all([
    describeDiff(git, [baseCommit, tree], work),
    fieldsOf(git(['diff-tree', '-r', '-z', '--name-only', head, tree])),
  ]);
  const present = work.projectFiles.filter((file) => existsSync(path.join(place.workspace, file)));
  return {
    ...diff,
    commits: subjects.map((subject) => mask(subject).slice(0, 200)),
    uncommitted: !sinceHead.every(isSecret),
    pushed: onServer === head ? 'all' : onServer ? 'behind' : 'never',
    leftOut: [...new Set([...present, ...leftOut])].slice(0, LIMITS.files).map(mask),
  };
}
