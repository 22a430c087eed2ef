import type { Touch } from '../shell/effects';
import { baseName, hasWildcard, isWithin, resolvePath } from '../shell/paths';
import type { RawCommand, Shell } from '../shell/state';
import { unknown } from '../shell/unknown';
import { gitDestinations } from './destinations';
import type { Programs } from './program';
import { each, lines, makeFolders } from './touches';

/** Past this many `-C` options, the folder counts as unknown. */
export const MOST_GIT_MOVES = 10;

const PATHS = '--pathspec-from-file= -p|--patch';
const SUMMARIES = '--stat --name-only --name-status --quiet';

export const GIT: Programs = {
  // Git keeps each verb as a program too, in its own folder.
  'git-add|git-branch|git-checkout|git-clean|git-commit|git-push|git-reset|git-restore|git-rm|git-show|git-stash|git-switch':
    {
      runs({ name, args }, shell, frame) {
        shell.trace.read.command(['git', name.slice('git-'.length), ...args], shell, frame);
        return true;
      },
    },
  git: {
    leadingOptions: '-C= -c= --git-dir= --work-tree= --namespace= --config-env=',
    connects: gitDestinations,
    abbreviates: true,
    subcommands: {
      add: { options: `${PATHS} -A|--all -i|--interactive -f|--force` },
      apply: { options: '-R|--reverse --cached --check --stat' },
      branch: { options: '-m|--move -M' },
      checkout: {
        options: `${PATHS} -b= -B= --orphan= --conflict= -f|--force -t|--track --ours --theirs --recurse-submodules`,
      },
      'checkout-index': { options: '-f|--force --prefix=' },
      clean: { options: '-e|--exclude= -f|--force -n|--dry-run' },
      clone: {
        options: '-b|--branch= --depth= -o|--origin= -c|--config= --filter=',
        effects(command, shell) {
          const [url = '.', folder = baseName(url).replace(/\.git$/, '')] = command.options.operands;
          return makeFolders(located([folder], command), shell);
        },
      },
      commit: {
        options: `-m|--message= -F|--file= -C|--reuse-message= -c|--reedit-message= --author= --date= --fixup= -t|--template=
          -a|--all -n|--no-verify --no-edit -p|--patch`,
      },
      diff: {
        options: `${SUMMARIES} --no-index`,
        effects: (command) => (command.options.has('--no-index') ? shows(command.options.operands, command) : []),
      },
      init: {
        options: '-b|--initial-branch=',
        effects: (command, shell) => makeFolders(located([command.options.operands[0] ?? '.'], command), shell),
      },
      log: {
        options: `${SUMMARIES} -p|--patch`,
        effects(command) {
          const { operands, dashesAt = operands.length } = command.options;
          return command.options.has('--patch') ? shows(operands.slice(dashesAt), command) : [];
        },
      },
      'ls-files': { options: '-x|--exclude=', output: listedFiles },
      merge: { options: '-m= -s|--strategy= -X|--strategy-option= --no-verify' },
      push: {
        options: `-o|--push-option= --repo= --receive-pack= -f|--force --force-with-lease -d|--delete -n|--dry-run --mirror
          --all|--branches --tags --no-verify`,
      },
      rebase: { options: '--onto= -s|--strategy= -X|--strategy-option= -x|--exec= -i|--interactive --no-verify' },
      reset: { options: `${PATHS} --hard --soft --mixed --recurse-submodules` },
      restore: { options: `${PATHS} -s|--source= -S|--staged -W|--worktree --ours --theirs --recurse-submodules` },
      'rev-parse': { output: repositoryFolder },
      rm: {
        options: '-f|--force -n|--dry-run --cached --pathspec-from-file=',
        effects: (command) =>
          command.options.has('--cached --dry-run') ? [] : each('delete', located(command.options.operands, command)),
      },
      show: {
        options: SUMMARIES,
        // As in `HEAD:.env`.
        effects: (command) =>
          shows(
            command.options.operands.flatMap((operand) => operand.split(':').slice(1)),
            command,
          ),
      },
      stash: { options: '-m|--message= -p|--patch -k|--keep-index -S|--staged -u|--include-untracked -a|--all' },
      submodule: { options: '-f|--force' },
      switch: {
        options:
          '-c|--create= -C|--force-create= --orphan= -f|--force|--discard-changes -t|--track --recurse-submodules',
      },
      subtree: { options: '-P|--prefix= -m|--message= -b|--branch= --annotate= --onto=' },
      tag: { options: '-m|--message= -F|--file=' },
      worktree: {
        options: '-b= -B= -f|--force',
        effects(command, shell) {
          const [action, folder] = command.options.operands;
          return action === 'add' && folder ? makeFolders(located([folder], command), shell) : [];
        },
      },
      '*': {},
    },
    does: {
      'change-working-tree': [
        'stash pop|apply|branch',
        'apply !--check|--stat',
        'reset --soft|--mixed',
        'reset .*[~^].* !--hard',
        'merge|cherry-pick|revert -n|--no-commit|--squash',
        'mv',
      ],
      'print-credential': ['credential fill'],
      'skip-tls-checks': ['config http.sslVerify false'],
    },
  },
};

/** The paths as seen from the shell's folder, which `-C` leaves. */
function located(paths: string[], { options, cwd }: RawCommand): string[] {
  const moves = options.leading?.values('-C') ?? [];
  if (moves.length === 0) return paths;
  const folder = moves.length > MOST_GIT_MOVES ? unknown('-C') : moves.reduce(resolvePath, cwd);
  return paths.map((path) => resolvePath(folder, path));
}

function shows(paths: string[], command: RawCommand): Touch[] {
  return command.options.has(SUMMARIES) ? [] : each('read', located(paths, command));
}

function listedFiles({ options }: RawCommand): string | undefined {
  if (options.operands.length === 0 || options.leading?.has('-C')) return undefined;
  return lines(options.operands.map((path) => (hasWildcard(path) ? `**/${path}` : `${path}/**/*`)));
}

function repositoryFolder({ options, cwd, remote }: RawCommand, { trace }: Shell): string | undefined {
  const { workspace } = trace.world;
  if (remote || options.leading?.has('-C --git-dir --work-tree') || !isWithin(cwd, workspace)) return undefined;
  if (options.has('--show-toplevel')) return workspace;
  return options.has('--git-dir --absolute-git-dir --git-common-dir') ? `${workspace}/.git` : undefined;
}
