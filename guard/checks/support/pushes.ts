import * as z from 'zod';
import { type Reading, Value } from '../../reader';
import { McpCall } from '../../reader/mcp';
import { matcher } from '../../shell/paths';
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
  /** What is pushed, and the repository's folder, where they are known. */
  source?: string;
  folder?: string;
}

const CURRENT_BRANCH =
  /^(?:HEAD|@|\$\(git (?:branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref .*HEAD)\))$/;
const DEFAULT_BRANCH = /origin\/HEAD|default_?branch|main_?branch/i;

const findPushesOnce = oncePerReading(findPushes);

export function pushesIn(reading: Reading, world: World): Push[] {
  const tool = McpCall.of(reading.call);
  if (tool) return pushesOfTool(tool, reading.call.tool);
  const pushes = reading.commands.some((command) => command.name === 'git' && command.argv.includes('push'));
  return pushes ? findPushesOnce(reading, world) : [];
}

export function isProtected(branch: string | undefined, branches: string[]): boolean {
  if (branch === undefined) return false;
  return branches.some((pattern) => matcher(pattern)(branch) || matcher(branch)(pattern));
}

function pushesOfTool(tool: McpCall, subject: string): Push[] {
  if (!tool.isAbout('git github gitlab gitea bitbucket forgejo')) return [];
  const movesBranch = tool.says('branch ref') && !tool.says('protection request');
  let how: Push['how'];
  if (movesBranch && tool.does('delete remove')) how = 'delete';
  else if (
    tool.does('push') ||
    (tool.says('file files') && tool.does('create update delete')) ||
    (movesBranch && tool.does('update'))
  )
    how = tool.values('force').includes(true) ? 'force' : 'update';
  else return [];
  return tool
    .texts('branch branchname ref')
    .map((name) => ({ subject, branch: name.replace(/^(?:refs\/)?heads\//, ''), how, implied: false }));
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
    if (switched !== undefined) checkedOut.set(folder, switched.text === '-' ? undefined : switched.known);
    if (git.verb === 'subtree' && git.action === 'push') return pushesOf(git, git.options.operands.slice(2), current);
    return git.verb === 'push' && !git.options.has('-n') ? pushesOf(git, git.options.operands.slice(1), current) : [];
  });
}

function branchAfter({ verb, action, options }: GitCommand, current: () => string | undefined): Value | undefined {
  const { operands, dashesAt } = options;
  const [first, second] = operands;
  if (verb === 'init') return options.value('--initial-branch') ?? new Value('master');
  if (verb === 'branch' && options.has('--move -M')) {
    if (!first || !second) return first;
    return !first.isKnown || (current() ?? first.text) === first.text ? second : undefined;
  }
  // Both check out the branch that they are given.
  if (verb === 'rebase' || (verb === 'stash' && action === 'branch'))
    return second?.text === 'HEAD' ? undefined : second;
  if (verb !== 'checkout' && verb !== 'switch') return undefined;
  const created = options.value('-b -B --create --force-create --orphan');
  if (created || !first) return created;
  // Tracking `origin/main` makes a local `main`.
  if (options.has('--track')) return first.capture(/^(?:refs\/)?(?:remotes\/)?[^/]+\/(.+)/)[0] ?? first;
  const namesFiles = verb === 'checkout' && (dashesAt === undefined ? first.matches(/^\.|\.[a-z]+$/) : dashesAt === 0);
  return operands.length === 1 && !namesFiles ? first : undefined;
}

function pushesOf(
  { command, options, folder }: GitCommand,
  refspecs: Value[],
  current: () => string | undefined,
): Push[] {
  const subject = command.text;
  let how: Push['how'] = options.has('--force-with-lease') ? 'lease' : 'update';
  if (options.has('--force --mirror')) how = 'force';
  if (options.has('--delete')) how = 'delete';
  if (options.has('--all --branches --mirror')) return [{ subject, branch: '*', how, implied: false }];

  if (refspecs[0]?.text === 'tag' || (refspecs.length === 0 && options.has('--tags'))) return [];
  return (refspecs.length > 0 ? refspecs : [new Value('HEAD')]).flatMap((refspec): Push[] => {
    const [plus, source, colon, destination] = refspec.capture(/^(\+?)([^:]*)(:?)([^:]*)/);
    const target = colon?.text ? destination : source;
    const [name] = target?.capture(/^(?:(?:refs\/)?heads\/)?(.*)/) ?? [];
    if (!name || (name.text.startsWith('refs/') && name.text !== 'refs/*')) return [];
    const implied = CURRENT_BRANCH.test(name.text);
    const branch = implied ? current() : branchNamed(name);
    if (!source?.text && target?.text) return [{ subject, branch, implied, how: 'delete' }];
    return [{ subject, branch, implied, how: plus?.text ? 'force' : how, source: source?.known, folder }];
  });
}

function branchNamed(name: Value): string | undefined {
  if (name.text === '' || name.text === 'refs/*') return '*';
  // Whatever `fix/$TICKET` turns out to be, it starts with `fix/`.
  if (name.isKnown || name.matches(/^[\w-]+\//)) return name.text;
  return DEFAULT_BRANCH.test(name.text) ? 'main' : undefined;
}

export function nameOf(branch: string | undefined): string {
  if (branch === undefined) return 'a branch that the guard cannot name';
  return branch === '*' ? 'every branch' : branch;
}
