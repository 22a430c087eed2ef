import path from 'node:path';
import { messageOf } from '@/guard/errors';
import { fieldsOf, GITLINK, type Git, gitFor, lineIfAny } from './git';
import { countMissingOnServers } from './on-server';
import type { Work } from './work';

/** Where a tree holds another repository's commit in place of files. */
export interface Gitlink {
  path: string;
  commit: string;
}

/** The gitlinks that a diff or log adds or moves. */
export async function gitlinksIn(git: Git, command: string, ...revisions: string[]): Promise<Gitlink[]> {
  const options = ['-r', '-z', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=none', '--format='];
  const fields = await fieldsOf(git([command, ...options, ...revisions]));
  const found = new Map<string, Gitlink>();
  for (let at = 0; at < fields.length; at += 2) {
    // A merge has a colon, a mode and an id for each parent. The result's come last.
    const [, parents = '', rest = ''] = /(:+)(.*)/.exec(String(fields[at])) ?? [];
    const words = rest.split(' ');
    const link = { path: String(fields[at + 1]), commit: String(words.at(-2)) };
    if (words[parents.length] === GITLINK) found.set(`${link.commit} ${link.path}`, link);
  }
  return [...found.values()];
}

/** Says why someone else could not fetch one of these commits, if that is so. */
export async function whyUnfetchable(
  { repo }: Work,
  links: Gitlink[],
  declared: Map<string, string>,
): Promise<string | undefined> {
  for (const folder of new Set(links.map((link) => link.path))) {
    const address = declared.get(folder);
    if (!address || `${address}/`.startsWith(`${repo.workspace}/`))
      return `${folder} is a repository of its own, which nobody else can fetch. Have the agent take it out of every commit, then add its files as plain files, or push it and add it as a submodule.`;
    const revisions = links.filter((link) => link.path === folder).map(({ commit }) => commit);
    const own = gitFor(repo.shell, path.join(repo.workspace, folder, '.git'), repo.workspace);
    const commonDir = await lineIfAny(own(['rev-parse', '--absolute-git-dir']));
    try {
      if ((await countMissingOnServers(repo.shell, { revisions, commonDir }, [address])) > 0)
        return `the submodule ${folder} points to a commit that its server does not have. Have the agent push it there first.`;
    } catch (error) {
      return `the server of the submodule ${folder} could not be asked whether it has the commit. ${messageOf(error)}`;
    }
  }
  return undefined;
}

/** Each submodule's address by its path, from `.gitmodules` in these trees. The last one wins. */
export async function declaredSubmodules(git: Git, trees: string[], repository: string): Promise<Map<string, string>> {
  const addresses = new Map<string, string>();
  for (const tree of trees) {
    const listing = await lineIfAny(git(['config', '-z', '--list', '--blob', `${tree}:.gitmodules`]));
    const settings = new Map(listing?.split('\0').map((entry) => entry.split('\n', 2) as [string, string]));
    for (const [key, folder] of settings) {
      const url = key.endsWith('.path') && settings.get(key.replace(/path$/, 'url'));
      if (url) addresses.set(folder, absoluteAddress(url, repository));
    }
  }
  return addresses;
}

/** Git takes an address that starts with `./` or `../` from the repository's own, as if that were a folder. */
function absoluteAddress(url: string, repository: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  const [, server = '', folder = ''] = /^(\w+:\/\/[^/]+|[^/]+:)?(.*)$/.exec(repository) ?? [];
  return server + path.posix.join(folder, url);
}
