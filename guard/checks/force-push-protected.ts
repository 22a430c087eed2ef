import type { Command } from '../reader';
import type { Finding } from '../types';
import { defineCheck } from './check';
import { BRANCH_OPTIONS, isProtected, nameOf, pushesIn } from './support/pushes';

/** The branch that a call to GitHub's API deletes or forces. */
function rewrittenByApi(command: Command): string | undefined {
  if (command.name !== 'gh') return undefined;
  const { argv, options } = command;
  const subcommand = options.subcommands.join(' ');
  const [target] = options.operands;
  if (subcommand === 'repo sync')
    return target && options.has('--force') ? (options.value('--branch')?.text ?? 'main') : undefined;
  const rewrites = options.value('--method')?.text.toUpperCase() === 'DELETE' || argv.includes('force=true');
  return subcommand === 'api' && rewrites ? target?.capture(/\/git\/refs\/heads\/(.+)/)[0]?.text : undefined;
}

export const forcePushProtected = defineCheck({
  id: 'force-push-protected',
  title: 'Force-pushes to a protected branch, or deletes it',
  options: BRANCH_OPTIONS,
  inspect(reading, { branches }, world): Finding[] {
    const findings: Finding[] = pushesIn(reading, world)
      .filter(({ how, branch }) => how !== 'update' && isProtected(branch, branches))
      .map(({ subject, how, branch }) => ({
        subject,
        detail: `It ${how === 'delete' ? 'deletes' : 'overwrites the history of'} ${nameOf(branch)} on the remote.`,
      }));
    for (const command of reading.commands) {
      const branch = rewrittenByApi(command);
      if (isProtected(branch, branches))
        findings.push({ subject: command.text, detail: `It deletes or rewrites ${branch}.` });
    }
    return findings;
  },
});
