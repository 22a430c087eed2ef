import type { Git } from '../../git';
import type { Discard } from './discards';
import type { GitCommand } from './git';

/** The names of what would be lost. Undefined means that the look failed. */
export function lossOf(discard: Discard, folder: string, command: GitCommand, git: Git): string[] | undefined {
  if (discard.what === 'untracked') return cleaned(discard, folder, command, git);
  if (discard.what !== 'stashes') return changed(discard, folder, git);
  const list = git(folder, ['stash', 'list', '--format=%gd', '--no-show-signature']);
  if (list === undefined) return undefined;
  const names = list.split('\n').filter(Boolean);
  const [verb, which = '0'] = command.options.operands.map(String);
  return verb === 'drop' && names.length > 0 ? [/^\d+$/.test(which) ? `stash@{${which}}` : which] : names;
}

/** From the top of the repository. */
export function changed(
  { what, paths }: Pick<Discard, 'what' | 'paths'>,
  folder: string,
  git: Git,
): string[] | undefined {
  const untracked = `--untracked-files=${what === 'everything' ? 'normal' : 'no'}`;
  const status = git(folder, [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--ignore-submodules=all',
    untracked,
    '--',
    ...paths,
  ]);
  if (status === undefined) return undefined;
  // A file that was only deleted comes back, so nothing is lost.
  const lost = what === 'edits' ? /^.[^ D]/ : /^(?! D|D )/;
  return status.split('\0').flatMap((entry) => (entry && lost.test(entry) ? entry.slice(3) : []));
}

/** From `folder`, and in quotes where a name is unusual. */
function cleaned({ paths }: Discard, folder: string, { options }: GitCommand, git: Git): string[] | undefined {
  const nested = options.count('--force') > 1;
  const flags = [...['-d', '-x', '-X'].filter((flag) => options.has(flag)), ...(nested ? ['-ff'] : [])];
  const excluded = options.values('--exclude').map((pattern) => `--exclude=${pattern}`);
  const preview = git(folder, ['clean', '-n', ...flags, ...excluded, '--', ...paths]);
  return preview?.split('\n').flatMap((line) => /^Would remove (.+)/.exec(line)?.[1] ?? []);
}

/** Files that the commit being checked out adds, from the root. An untracked file of the same name is overwritten. */
export function addedFiles(
  { verb, options }: GitCommand,
  { what, paths }: Discard,
  folder: string,
  git: Git,
): string[] {
  const [revision] =
    verb === 'restore' ? options.values('--source') : options.operands.filter((each) => !paths.includes(each.text));
  const operand = revision?.known;
  if (what !== 'changes' || !operand || operand === 'HEAD' || operand[0] === '-') return [];
  const added = git(folder, [
    'diff-tree',
    '-r',
    '--name-only',
    '-z',
    '--diff-filter=A',
    'HEAD',
    operand,
    '--',
    ...paths,
  ]);
  return added?.split('\0').filter(Boolean) ?? [];
}

export function rootOf(folder: string, git: Git): string | undefined {
  return git(folder, ['rev-parse', '--show-toplevel'])?.replace(/\n$/, '') || undefined;
}

export function listed(names: string[]): string {
  return names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : '');
}
