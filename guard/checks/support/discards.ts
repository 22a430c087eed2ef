import type { Reading, Value } from '../../reader';
import { hasWildcard, resolvePath } from '../../shell/paths';
import type { World } from '../../world';
import { asGit, type GitCommand } from './git';

/** What a git command throws away, if it is there. */
export interface Discard {
  /** `edits` are changes not yet staged, `changes` are staged ones too, and `everything` adds untracked files. */
  what: 'edits' | 'changes' | 'untracked' | 'everything' | 'stashes';
  /** Pathspecs; none means the whole repository. */
  paths: string[];
  /** Where it happens, or undefined if the guard cannot look there. */
  folder: string | undefined;
}

export const DISCARDING_VERBS = `reset switch checkout restore apply show checkout-index read-tree rm clean stash update-ref
  reflog worktree submodule`;

const LOOKS_LIKE_PATH = /^\.|^:|\/$|\.[a-z]\w{0,5}$/i;

export function discardOf(git: GitCommand, { written }: Reading, world: World): Discard | undefined {
  const { verb, action, options } = git;
  const { operands } = options;
  // No query sees into submodules, or a list of paths kept in a file.
  const folder = options.has('--recurse-submodules') ? undefined : git.folder;
  const discard = (what: Discard['what'], paths: Value[] = []): Discard => ({
    what,
    folder,
    paths: paths.some((path) => !path.isKnown) || options.has('--pathspec-from-file') ? [] : paths.map(String),
  });
  switch (verb) {
    case 'reset':
      return options.has('--hard') ? discard('changes') : undefined;
    case 'switch':
      return options.has('--force --discard-changes') ? discard('changes') : undefined;
    case 'checkout':
      return resolvesConflicts(git, world) ? undefined : checkoutDiscard(git, world, discard);
    case 'restore':
      if (options.has('--staged') && !options.has('--worktree')) return undefined;
      if (resolvesConflicts(git, world)) return undefined;
      return discard(options.has('--staged --source') ? 'changes' : 'edits', operands);
    case 'apply':
      return options.has('--reverse') &&
        !options.has('--cached --check') &&
        git.command.sources.some((source) => asGit(source)?.verb === 'diff')
        ? discard('edits')
        : undefined;
    case 'show': {
      // `git show HEAD:file > file`
      const file = operands[0]?.split(':')[1];
      const overwrites = file && folder && !git.command.printed && written.has(resolvePath(folder, file.text));
      return overwrites ? discard('edits', [file]) : undefined;
    }
    case 'checkout-index':
      return options.has('--force') && !options.has('--prefix') ? discard('edits', operands) : undefined;
    case 'read-tree':
      return options.has('--reset') && options.has('-u') ? discard('changes') : undefined;
    case 'rm':
      return options.has('--force') && !options.has('--cached -n') ? discard('changes', operands) : undefined;
    case 'clean':
      return options.has('-n') || !(options.has('--force') || git.settings.length > 0)
        ? undefined
        : discard('untracked', operands);
    case 'stash':
      return action === 'drop' || action === 'clear' ? discard('stashes') : undefined;
    case 'update-ref':
      return options.has('-d') && action === 'refs/stash' ? discard('stashes') : undefined;
    case 'reflog':
      return /^(?:expire|delete)$/.test(action) && (options.has('--all') || /stash/.test(operands[1]?.text ?? ''))
        ? discard('stashes')
        : undefined;
    case 'worktree': {
      const tree = operands[1]?.known;
      if (action !== 'remove' || !options.has('--force')) return undefined;
      return {
        what: 'everything',
        paths: [],
        folder: folder && tree ? resolvePath(folder, tree) : undefined,
      };
    }
    case 'submodule': {
      const forced =
        action === 'foreach'
          ? /\bgit (?:reset .*--hard|clean -\w*f|checkout (?:-- )?\.|restore )/.test(git.command.text.slice(0, 500))
          : action === 'deinit' && options.has('--force');
      return forced ? { what: 'changes', paths: [], folder: undefined } : undefined;
    }
    default:
      return undefined;
  }
}

/** Taking one side of a conflict loses nothing that is not in a commit. In a whole folder, it overwrites other edits too. */
function resolvesConflicts({ options, folder }: GitCommand, world: World): boolean {
  const isMany = ({ text }: Value): boolean =>
    text === '.' || hasWildcard(text) || (!!folder && world.kindOf(resolvePath(folder, text)) === 'folder');
  return options.has('--ours --theirs') && !options.operands.some(isMany);
}

function checkoutDiscard(
  { options, folder }: GitCommand,
  world: World,
  discard: (what: Discard['what'], paths?: Value[]) => Discard,
): Discard | undefined {
  const { operands, dashesAt } = options;
  const [first] = operands;
  const isPath = (operand: Value): boolean => {
    const name = operand.fill();
    const kind = folder ? world.kindOf(resolvePath(folder, name)) : 'unknown';
    return kind === 'file' || kind === 'folder' || hasWildcard(name) || LOOKS_LIKE_PATH.test(name);
  };
  const createsBranch = options.has('-b -B --orphan');
  const revisions = dashesAt ?? (first !== undefined && !createsBranch && isPath(first) ? 0 : 1);
  const paths = operands.slice(revisions);
  if (paths.length > 0 || options.has('--pathspec-from-file'))
    return discard(revisions > 0 ? 'changes' : 'edits', paths);
  return options.has('--force') ? discard('changes') : undefined;
}
