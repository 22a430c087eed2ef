// The one check for secrets on their way out: in Commit and push, in a patch, and in any push through the gateway.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { findKnown, findKnownInBytes, longestSpelling } from '@/guard/secrets/known';
import { fieldsOf, type Git, lineIfAny, lineOf } from './git';
import { readObjects } from './objects';
import type { Work } from './work';

const IF_PLAIN = 'If it is no secret, make it a plain setting where it is stored.';

/** `repo.git` may be another repository than the checkout, if it has the objects. */
export interface Searched extends Pick<Work, 'baseCommit' | 'isSecret' | 'projectFiles' | 'secrets'> {
  repo: { git: Git; workspace: string };
}

export interface Leak {
  kind: 'file' | 'value';
  /** Names the file, as in "a.txt holds the variable API_KEY". */
  text: string;
}

/**
 * Finds a secret file or a stored secret in commits, even if a later one removes it.
 * `revisions` are for `git rev-list`: ids, and `^` before those whose history does not count.
 */
export async function leakInCommits(work: Searched, revisions: string[]): Promise<Leak | undefined> {
  const { git } = work.repo;
  const input = `${revisions.join('\n')}\n`;
  const added = ['log', '--stdin', '-c', '--root', '--no-renames', '-z', '--format=', '--name-only', '--diff-filter=d'];
  const [touched, objects] = await Promise.all([
    fieldsOf(git(added, { input })),
    git(['rev-list', '--objects', '--stdin'], { input }),
  ]);
  const file = touched.find(work.isSecret) ?? (await copyOfProjectFile(work, objects));
  if (file) return { kind: 'file', text: `the commits would hold the secret file ${file}` };
  const text = await leakInObjects(work, objects);
  return text ? { kind: 'value', text } : undefined;
}

export async function refuseLeakingCommits(work: Work, tip: string): Promise<void> {
  const pushed = (await work.repo.git(['rev-parse', '--not', work.baseCommit, '--remotes=origin'])).trim().split('\n');
  const leak = await leakInCommits(work, [tip, ...pushed]);
  if (!leak) return;
  const advice =
    leak.kind === 'file'
      ? 'Have the agent take it out of every commit, then push again.'
      : `Have the agent take it out, of its commits too, then push again. ${IF_PLAIN}`;
  throw new Error(`Nothing was pushed: ${leak.text}. ${advice}`);
}

export async function refuseLeakingPatch(work: Work, patch: string): Promise<void> {
  const found = findKnown(patch, refusedTexts(work)).map(({ secret, start, end }) => ({
    secret,
    spelling: patch.slice(start, end),
    place: () => fileAt(patch, start),
  }));
  const leak = await firstNew(work, found);
  if (leak) throw new Error(`No patch was made: ${leak}. Have the agent take it out. ${IF_PLAIN}`);
}

/** For text that goes to the git host by itself, such as a comment. */
export function leakInText(work: Pick<Work, 'secrets'>, text: string): string | undefined {
  const [found] = findKnown(text, refusedTexts(work));
  return found && `its text holds ${sourceOf(work, found.secret)}`;
}

async function copyOfProjectFile({ repo, projectFiles }: Searched, objects: string): Promise<string | undefined> {
  const present = projectFiles.map((file) => path.join(repo.workspace, file)).filter(existsSync);
  if (present.length === 0) return undefined;
  const ids = (await lineOf(repo.git(['hash-object', '--', ...present]))).split('\n');
  return objects
    .split('\n')
    .find((object) => ids.some((id) => object.startsWith(`${id} `)))
    ?.replace(/^\w+ /, '');
}

interface Found {
  secret: string;
  spelling: string;
  place(): string;
}

/** The objects stream past, so their size does not matter. */
async function leakInObjects(work: Searched, objects: string): Promise<string | undefined> {
  const texts = refusedTexts(work);
  if (texts.length === 0) return undefined;
  const found = new Map<string, Found>();
  await readObjects(work.repo.git, objects, longestSpelling(texts), (bytes, { type, name }) => {
    for (const { secret, spelling } of findKnownInBytes(bytes, texts))
      if (!found.has(secret))
        found.set(secret, { secret, spelling, place: () => (type === 'blob' && name) || `a ${type}` });
  });
  return firstNew(work, [...found.values()]);
}

/** Says which file holds which secret. One that the repository had at the start is no secret. */
async function firstNew(work: Searched, found: Found[]): Promise<string | undefined> {
  const inRepository = new Set<string>();
  for (const { secret, spelling, place } of found) {
    if (inRepository.has(secret)) continue;
    const input = `${secret}\n${spelling}`;
    if ((await lineIfAny(work.repo.git(['grep', '-qF', '-f', '-', work.baseCommit], { input }))) === undefined)
      return `${place()} holds ${sourceOf(work, secret)}`;
    inRepository.add(secret);
  }
  return undefined;
}

function refusedTexts({ secrets }: Pick<Work, 'secrets'>): string[] {
  return secrets.filter(({ text, doubtful }) => !doubtful && !text.includes('\n')).map(({ text }) => text);
}

function sourceOf({ secrets }: Pick<Work, 'secrets'>, secret: string): string | undefined {
  return secrets.find(({ text, doubtful }) => text === secret && !doubtful)?.source;
}

function fileAt(patch: string, index: number): string {
  const before = patch.slice(0, index);
  const part = before.slice(before.lastIndexOf('\n+++ '));
  return part.match(/^\n\+\+\+ "?b\/(.*?)"?\t?\n(?:[-+@ \\].*\n)*[-+ ].*$/)?.[1] ?? 'a commit';
}
