import type { Command, Reading } from '../../reader';
import { commandCheck } from '../check';
import { asGit } from '../support/git';
import { hasTimeLimit } from '../support/time-limit';

function gitWaits(command: Command): boolean {
  const git = asGit(command, 'add checkout reset restore rebase commit');
  if (!git || command.stdin !== undefined) return false;
  const { verb, options, settings } = git;
  if (/^(?:add|checkout|reset|restore)$/.test(verb)) return options.has('-p --patch -i --interactive');
  const opensEditor =
    (verb === 'rebase' && options.has('-i --interactive')) ||
    (verb === 'commit' && !options.has('--message --file --no-edit --fixup --reuse-message'));
  const scripted = ['GIT_EDITOR', 'GIT_SEQUENCE_EDITOR', 'EDITOR'].some(
    (name) => opensEditor && command.variables.get(name)?.text,
  );
  return opensEditor && !scripted && !settings.some((setting) => setting.includes('editor='));
}

function waits(command: Command, reading: Reading): boolean {
  const { name, printed } = command;
  if (name === 'git') return gitWaits(command);
  if (!/^(?:vim?|nvim|nano|emacs|less|more|h?top|tail|crontab)$/.test(name) || hasTimeLimit(command, reading))
    return false;
  const { options } = command;
  if (name === 'tail') return options.has('-f -F --follow') && !options.has('--pid');
  if (name === 'crontab') return options.has('-e');
  if (name === 'less' || name === 'more') return printed;
  return !options.has('--version --batch --headless -b -c -e -l -n');
}

export const wouldHang = commandCheck(
  'would-hang',
  'Opens an editor, a pager or something else that never ends',
  (command, reading) => waits(command, reading) && 'It waits for a person, or never ends.',
);
