import { existsSync } from 'node:fs';
import path from 'node:path';
import { findKnown } from '@/guard/secrets/known';
import { fieldsOf, lineIfAny, lineOf } from './git';
import type { Work } from './work';

const IF_PLAIN = 'If it is no secret, make it a plain setting where it is stored.';

/** Refuses commits that would take a secret file or a stored secret to the server, even if a later one removes it. */
export async function refuseLeakingCommits(work: Work, tip: string): Promise<void> {
  const { repo, baseCommit, isSecret } = work;
  const { git } = repo;
  const unpushed = [tip, '--not', baseCommit, '--remotes=origin'];
  const log = ['log', '--cc', '--no-renames', '--no-ext-diff', '--no-textconv'];
  const touched = await fieldsOf(git([...log, '-z', '--format=', '--name-only', '--diff-filter=d', ...unpushed]));
  const file = touched.find(isSecret) ?? (await copyOfProjectFile(work, unpushed));
  if (file) {
    throw new Error(
      `Nothing was pushed: the commits would hold the secret file ${file}. Have the agent take it out of every commit, then push again.`,
    );
  }
  if (work.secrets.length === 0) return;
  const leak = await leakIn(work, await git([...log, '-p', '--text', '--unified=0', '--format=%B', ...unpushed]));
  if (leak) {
    throw new Error(
      `Nothing was pushed: ${leak}. Have the agent take it out, of its commits too, then push again. ${IF_PLAIN}`,
    );
  }
}

export async function refuseLeakingPatch(work: Work, patch: string): Promise<void> {
  const leak = await leakIn(work, patch);
  if (leak) throw new Error(`No patch was made: ${leak}. Have the agent take it out. ${IF_PLAIN}`);
}

async function copyOfProjectFile({ repo, projectFiles }: Work, commits: string[]): Promise<string | undefined> {
  const present = projectFiles.filter((file) => existsSync(path.join(repo.workspace, file)));
  if (present.length === 0) return undefined;
  const ids = (await lineOf(repo.git(['hash-object', '--', ...present]))).split('\n');
  const objects = (await repo.git(['rev-list', '--objects', ...commits])).split('\n');
  return objects.find((object) => ids.some((id) => object.startsWith(`${id} `)))?.replace(/^\w+ /, '');
}

/** Says which file of a patch holds which secret. One that the repository had at the start is no secret. */
async function leakIn({ repo, baseCommit, secrets }: Work, patch: string): Promise<string | undefined> {
  const refused = secrets.filter(({ text, doubtful }) => !doubtful && !text.includes('\n'));
  const inRepository = new Set<string>();
  for (const { secret, start, end } of findKnown(
    patch,
    refused.map(({ text }) => text),
  )) {
    if (inRepository.has(secret)) continue;
    const input = `${secret}\n${patch.slice(start, end)}`;
    if ((await lineIfAny(repo.git(['grep', '-qF', '-f', '-', baseCommit], { input }))) === undefined)
      return `${fileAt(patch, start)} holds ${refused.find(({ text }) => text === secret)?.source}`;
    inRepository.add(secret);
  }
  return undefined;
}

function fileAt(patch: string, index: number): string {
  const before = patch.slice(0, index);
  const part = before.slice(before.lastIndexOf('\n+++ '));
  return part.match(/^\n\+\+\+ "?b\/(.*?)"?\t?\n(?:[-+@ \\].*\n)*[-+ ].*$/)?.[1] ?? 'a commit';
}
