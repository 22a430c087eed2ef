import { existsSync } from 'node:fs';
import path from 'node:path';
import { MIN_KNOWN_LENGTH } from '@/guard/audit/redact';
import { fieldsOf, lineIfAny, lineOf } from './git';
import type { Work } from './work';

/** A shorter stored value, or a server's bare address, may well be in honest code. It does not hold up a push. */
const KEY = /^(?!\w+:\/\/[\w.:-]+\/?$).{16,}$/s;

/** Refuses commits that would take a secret file or a stored key to the server, even if a later one removes it. */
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
  const keys = work.secrets.filter((secret) => KEY.test(secret));
  if (keys.length === 0) return;
  const holder = await holderOf(
    work,
    keys,
    await git([...log, '-p', '--text', '--unified=0', '--format=%B', ...unpushed]),
  );
  if (holder) {
    throw new Error(
      `Nothing was pushed: ${holder} holds a stored key or variable. Have the agent take it out, of its commits too, then push again.`,
    );
  }
}

export async function refuseLeakingPatch(work: Work, patch: string): Promise<void> {
  const holder = await holderOf(
    work,
    work.secrets.filter((secret) => secret.length >= MIN_KNOWN_LENGTH),
    patch,
  );
  if (holder)
    throw new Error(`No patch was made: ${holder} holds a stored key or variable. Have the agent take it out.`);
}

async function copyOfProjectFile({ repo, projectFiles }: Work, commits: string[]): Promise<string | undefined> {
  const present = projectFiles.filter((file) => existsSync(path.join(repo.workspace, file)));
  if (present.length === 0) return undefined;
  const ids = (await lineOf(repo.git(['hash-object', '--', ...present]))).split('\n');
  const objects = (await repo.git(['rev-list', '--objects', ...commits])).split('\n');
  return objects.find((object) => ids.some((id) => object.startsWith(`${id} `)))?.replace(/^\w+ /, '');
}

/** Names the file in a patch that holds one of the values. One that the repository had at the start is no secret. */
async function holderOf({ repo, baseCommit }: Work, values: string[], patch: string): Promise<string | undefined> {
  for (const value of values.filter((candidate) => !candidate.includes('\n') && patch.includes(candidate))) {
    const known = await lineIfAny(repo.git(['grep', '-qF', '-f', '-', baseCommit], { input: value }));
    if (known !== undefined) continue;
    const before = patch.slice(0, patch.indexOf(value));
    return (
      before.slice(before.lastIndexOf('\n+++ ')).match(/^\n\+\+\+ "?b\/(.*?)"?\t?\n(?:[-+@ \\].*\n)*[-+ ].*$/)?.[1] ??
      'a commit'
    );
  }
  return undefined;
}
