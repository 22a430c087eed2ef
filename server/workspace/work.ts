import { maskKnown } from '@/guard/audit/redact';
import type { InCheckout, StoredSecret } from '../protocol/account-jobs';
import type { Censor } from './diff';
import { asFields, fieldsOf, type Git } from './git';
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

/** Stages all but nested repositories, with secret files as they are in `reference`. Give `git` an index of its own. */
export async function stageWork({ isSecret }: Work, git: Git, reference: string): Promise<void> {
  const untracked = await fieldsOf(git(['ls-files', '-z', '--others', '--exclude-standard']));
  const nested = untracked.filter((file) => file.endsWith('/'));
  await git(['add', '--all', ...FROM_INPUT], {
    input: asFields(['.', ...nested.map((folder) => `:(exclude,literal)${folder}`)]),
  });
  const secret = (await fieldsOf(git(['diff-index', '--cached', '-z', '--name-only', reference]))).filter(isSecret);
  if (secret.length > 0)
    await git(['--literal-pathspecs', 'reset', '-q', ...FROM_INPUT, reference], { input: asFields(secret) });
}
