import * as z from 'zod';
import { type Reading, shown } from '../../shell';
import { matcher } from '../../shell/paths';
import { hasUnknown } from '../../shell/unknown';
import type { World } from '../../world';
import { type GitCommand, gitCommands } from './git';
import { oncePerReading } from './once';

export const BRANCH_OPTIONS = z.strictObject({
  branches: z
    .array(z.string().min(1).max(200))
    .max(100)
    .default(['main', 'master', 'trunk', 'production'])
    .describe('Protected branches. A name may hold wildcards, as in release/*.'),
});

/** One branch on a remote that a push would change. */
export interface Push {
  subject: string;
  /** `*` for all of them; undefined if it is unknown. */
  branch: string | undefined;
  how: 'update' | 'lease' | 'force' | 'delete';
  /** The branch was not named, but is the one checked out. */
  implied: boolean;
}

const CURRENT_BRANCH =
  /^(?:HEAD|@|\$\(git (?:branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref .*HEAD)\))$/;
const DEFAULT_BRANCH = /origin\/HEAD|default_?branch|main_?branch/i;

const findPushesOnce = oncePerReading(findPushes);

export function pushesIn(reading: Reading, world: World): Push[] {
  const pushes = reading.commands.some(({ name, args }) => name === 'git' && args.includes('push'));
  return pushes ? findPushesOnce(reading, world) : [];
}

export function isProtected(branch: string | undefined, branches: string[]): boolean {
  if (branch === undefined) return false;
  return branches.some((pattern) => matcher(pattern)(branch) || matcher(branch)(pattern));
}

function findPushes(reading: Reading): Push[] {
  const checkedOut = new Map<string | undefined, string | undefined>();
  return gitCommands(reading.commands).flatMap((git) => {
    const { folder } = git;
    const current = (): string | undefined => {
      if (folder && !checkedOut.has(folder)) {
        checkedOut.set(folder, reading.git(folder, ['symbolic-ref', '--short', '-q', 'HEAD'])?.trim());
      }
      return checkedOut.get(folder);
    };
    const switched = branchAfter(git, current);
    if (switched !== undefined) checkedOut.set(folder, switched === '-' || hasUnknown(switched) ? undefined : switched);
    return git.verb === 'push' && !git.options.has('-n') ? pushesOf(git, current) : [];
  });
}

function branchAfter({ verb, options }: GitCommand, current: () => string | undefined): string | undefined {
  const { operands } = options;
  if (verb === 'init') return options.value('-b --initial-branch') ?? 'master';
  if (verb === 'branch' && options.has('-m -M --move')) {
    const [old = '', renamed] = operands;
    if (renamed === undefined) return operands[0];
    return hasUnknown(old) || (current() ?? old) === old ? renamed : undefined;
  }
  // Both check out the branch that they are given.
  if (verb === 'rebase' || (verb === 'stash' && operands[0] === 'branch'))
    return operands[1] === 'HEAD' ? undefined : operands[1];
  if (verb !== 'checkout' && verb !== 'switch') return undefined;
  const created = options.value('-b -B -c -C --create --force-create --orphan');
  if (created !== undefined) return created;
  const [name = ''] = operands;
  // Tracking `origin/main` makes a local `main`.
  if (options.has('-t --track')) return name.replace(/^(?:refs\/)?(?:remotes\/)?[^/]+\//, '') || undefined;
  const namesFiles =
    verb === 'checkout' && (options.dashesAt === undefined ? /^\.|\.[a-z]+$/.test(name) : options.dashesAt === 0);
  return operands.length === 1 && !namesFiles ? name : undefined;
}

function pushesOf({ command, options }: GitCommand, current: () => string | undefined): Push[] {
  const subject = command.text;
  let how: Push['how'] = options.has('--force-with-lease') ? 'lease' : 'update';
  if (options.has('-f --force --mirror')) how = 'force';
  if (options.has('-d --delete')) how = 'delete';
  if (options.has('--all --branches --mirror')) return [{ subject, branch: '*', how, implied: false }];

  const refspecs = options.operands.slice(1);
  if (refspecs[0] === 'tag' || (refspecs.length === 0 && options.has('--tags'))) return [];
  return (refspecs.length > 0 ? refspecs : ['HEAD']).flatMap((refspec): Push[] => {
    const [source, target = source ?? ''] = refspec.replace(/^\+/, '').split(':');
    const name = target.replace(/^(?:refs\/)?heads\//, '');
    if (name.startsWith('refs/') && name !== 'refs/*') return [];
    const implied = CURRENT_BRANCH.test(shown(name));
    let branch: string | undefined = name === '' || name === 'refs/*' ? '*' : name;
    if (implied) branch = current();
    else if (hasUnknown(name) && !/^[\w-]+\//.test(name))
      branch = DEFAULT_BRANCH.test(shown(name)) ? 'main' : undefined;
    const deletes = source === '' && target !== '';
    return [{ subject, branch, implied, how: deletes ? 'delete' : refspec[0] === '+' ? 'force' : how }];
  });
}

export function nameOf(branch: string | undefined): string {
  if (branch === undefined) return 'a branch that the guard cannot name';
  return branch === '*' ? 'every branch' : shown(branch);
}
