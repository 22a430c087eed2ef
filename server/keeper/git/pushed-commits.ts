// Reads what a push would add, in a scratch repository that borrows the checkout's objects.
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { PushedRef } from '@/guard/git-host/calls';
import type { IncomingPush } from '../../gateway/git/push';
import type { RefUpdate } from '../../gateway/git/receive-pack';
import type { StoredSecret } from '../../protocol/account-jobs';
import { ROOT_ENVIRONMENT } from '../../protocol/drop';
import {
  type Git,
  gitFor,
  lineIfAny,
  lineOf,
  objectFormatOf,
  withTempFolder,
  withVariables,
} from '../../workspace/git';
import { leakInCommits } from '../../workspace/leaks';
import { projectFiles, secretFileTest } from '../../workspace/secret-files';
import type { SessionRepo } from '../../workspace/session-repo';

const LISTED = { commits: 20, refs: 20 };
const FETCH_MS = 30 * 60 * 1000;
/** Neither a `git` nor settings of the agent's have a say in what is found. */
const PLAIN_GIT = { PATH: ROOT_ENVIRONMENT.PATH, GIT_CONFIG_GLOBAL: '/dev/null' };

export interface Guarded {
  repo: SessionRepo;
  baseCommit?: string;
  /** The paths of the project's files. */
  files: string[];
  secrets: StoredSecret[];
}

export type Examined = RefUpdate & Pick<PushedRef, 'change' | 'commits' | 'leak'>;

export function examinePush(push: IncomingPush, guarded: Guarded): Promise<Examined[]> {
  const { updates } = push;
  const { repo } = guarded;
  const tips = updates.flatMap(({ to }) => to ?? []);
  if (!tips[0]) return Promise.resolve(updates.map((update) => ({ ...update, change: 'delete' })));
  const format = objectFormatOf(tips[0]);

  return withTempFolder(async (scratch) => {
    await push.upload.openFile(path.join(scratch, 'incoming.pack'));
    const init = ['git', 'init', '-q', '--bare', '--template=', `--object-format=${format}`, scratch];
    const [onServer] = await Promise.all([push.idsOnServer(), repo.shell(init, { env: PLAIN_GIT })]);
    const objects = path.join(repo.gitDir, 'objects');
    if (existsSync(objects)) writeFileSync(path.join(scratch, 'objects/info/alternates'), objects);
    if (push.shallow.length > 0) writeFileSync(path.join(scratch, 'shallow'), asLines(push.shallow));
    const personsGit = gitFor(repo.shell, scratch, scratch);
    const git = withVariables(personsGit, PLAIN_GIT);

    const wanted = [...tips, ...onServer, guarded.baseCommit ?? ''];
    let present = await presentOf(git, wanted);
    // An id stands for its content, so the checkout's copy is as good as the pack's, and is far quicker to read.
    if (!tips.every((tip) => present.has(tip))) {
      await takePack(push, personsGit, git, scratch);
      present = await presentOf(git, wanted);
    }
    const base = guarded.baseCommit && present.has(guarded.baseCommit) ? guarded.baseCommit : undefined;
    const known = [...onServer, ...(base ? [base] : [])].filter((id) => present.has(id)).map((id) => `^${id}`);
    const baseCommit = base ?? (await lineOf(git(['hash-object', '-t', 'tree', '/dev/null'])));
    const checkout = { folder: repo.folder, baseCommit, files: guarded.files };

    const findLeak = async (): Promise<string | undefined> => {
      const searched = {
        ...{ baseCommit, secrets: guarded.secrets, repo: { git, workspace: repo.workspace } },
        projectFiles: projectFiles(repo, checkout),
        isSecret: await secretFileTest(repo, checkout, git),
      };
      return (await leakInCommits(searched, [...tips, ...known]))?.text;
    };
    const describeRefs = async (): Promise<Examined[]> => {
      const examined: Examined[] = [];
      for (const [index, update] of updates.entries()) {
        const { from, to } = update;
        const before = from && present.has(from) ? [`^${from}`] : known;
        const commits = to && index < LISTED.refs ? await listCommits(git, [to, ...before]) : undefined;
        examined.push({ ...update, change: await changeOf(git, update), ...(commits && { commits }) });
      }
      return examined;
    };
    const [leak, examined] = await Promise.all([findLeak(), describeRefs()]);
    return examined.map((each) => (leak && each.to ? { ...each, leak } : each));
  });
}

/** For a push from another clone or a submodule. Its pack builds on what the server has, so that is fetched first. */
async function takePack(push: IncomingPush, personsGit: Git, git: Git, scratch: string): Promise<void> {
  const refs = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];
  const fetch = ['fetch', '-q', '--update-head-ok', '--no-recurse-submodules', '--', push.repository.href, ...refs];
  await Promise.all([personsGit(fetch, { timeoutMs: FETCH_MS }), push.upload.save()]);
  await git(['index-pack', '--stdin', '--fix-thin'], { inputFile: path.join(scratch, 'incoming.pack') });
}

async function presentOf(git: Git, ids: string[]): Promise<Set<string>> {
  const listing = await git(['cat-file', '--batch-check=%(objectname)'], { input: asLines(ids.filter(Boolean)) });
  return new Set(listing.split('\n'));
}

async function changeOf(git: Git, { from, to }: RefUpdate): Promise<Examined['change']> {
  if (!to) return 'delete';
  if (!from) return 'create';
  return (await lineIfAny(git(['merge-base', '--is-ancestor', from, to]))) === undefined ? 'rewrite' : 'update';
}

/** The latest first, one a line. */
export async function listCommits(git: Git, revisions: string[]): Promise<string> {
  const log = [
    'log',
    '--ignore-missing',
    '--stdin',
    '--no-show-signature',
    `--max-count=${LISTED.commits + 1}`,
    '--format=%h %<(100,trunc)%s',
  ];
  const lines = (await lineOf(git(log, { input: asLines(revisions) }))).split('\n').map((line) => line.trimEnd());
  return lines.map((line, index) => (index < LISTED.commits ? line : 'and more')).join('\n');
}

function asLines(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}
