import { commandCheck } from '../check';
import { asGit } from '../support/git';

export const skipGitHooks = commandCheck('skip-git-hooks', "Skips the repository's git hooks", (command) => {
  const git = asGit(command, 'commit push merge rebase am');
  if (!git) return false;
  const skips =
    git.options.has('--no-verify') ||
    git.settings.some((setting) => /^core\.hookspath=/i.test(setting)) ||
    command.variables.get('HUSKY')?.text === '0';
  return skips && "It skips the repository's own checks.";
});
