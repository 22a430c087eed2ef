import { existsSync } from 'node:fs';
import path from 'node:path';
import { CHECKOUT_LIMITS } from '@/common/limits';
import { maskKnown } from '@/guard/audit/redact';
import type { AccountJobInput, AccountJobResult, InCheckout, StoredSecret } from '../protocol/account-jobs';
import { type Censor, describeDiff } from './diff';
import { asFields, fieldsOf, lineOf, resolve, withScratchIndex, withVariables } from './git';
import { projectFiles, secretFileTest } from './secret-files';
import type { SessionRepo } from './session-repo';

const FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul'];

/** A session's checkout, as an account job sees it. */
export interface Work extends Censor {
  repo: SessionRepo;
  baseCommit: string;
  projectFiles: string[];
  secrets: StoredSecret[];
}

export async function openWork(repo: SessionRepo, checkout: InCheckout, secrets: StoredSecret[]): Promise<Work> {
  repo.requireCheckout();
  const texts = secrets.map(({ text }) => text);
  return {
    ...{ repo, secrets, baseCommit: checkout.baseCommit },
    projectFiles: projectFiles(repo, checkout),
    isSecret: await secretFileTest(repo, checkout),
    mask: (text) => maskKnown(text, texts),
  };
}

/**
 * The tree that committing everything would give, with secret files as they are in `reference`.
 * The checkout's own index is left alone.
 */
export function treeOfWork({ repo, isSecret }: Work, reference: string): Promise<{ tree: string; leftOut: string[] }> {
  return withScratchIndex(repo.state, repo.index, async (index) => {
    const git = withVariables(repo.git, { GIT_INDEX_FILE: index });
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
  { branch }: AccountJobInput<'changes'>,
): Promise<AccountJobResult<'changes'>> {
  const { repo, baseCommit, isSecret, mask } = work;
  const { git } = repo;
  const head = (await resolve(git, 'HEAD')) ?? baseCommit;
  const [{ tree, leftOut }, onServer, subjects] = await Promise.all([
    treeOfWork(work, baseCommit),
    resolve(git, `refs/remotes/origin/${branch}`),
    fieldsOf(git(['log', '-z', '--format=%s', `--max-count=${CHECKOUT_LIMITS.commits}`, `${baseCommit}..${head}`])),
  ]);
  const [diff, sinceHead] = await Promise.all([
    describeDiff(git, [baseCommit, tree], work),
    fieldsOf(git(['diff-tree', '-r', '-z', '--name-only', head, tree])),
  ]);
  const present = work.projectFiles.filter((file) => existsSync(path.join(repo.workspace, file)));
  return {
    ...diff,
    commits: subjects.map((subject) => mask(subject).slice(0, 200)),
    uncommitted: !sinceHead.every(isSecret),
    pushed: onServer === head ? 'all' : onServer ? 'behind' : 'never',
    leftOut: [...new Set([...present, ...leftOut])].slice(0, CHECKOUT_LIMITS.files).map(mask),
  };
}
