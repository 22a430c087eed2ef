import type { Command } from '../shell';
import { Options } from '../shell/options';
import type { Finding } from '../types';
import { defineCheck } from './check';
import { BRANCH_OPTIONS, isProtected, nameOf, pushesIn } from './support/pushes';

/** The branch that a call to GitHub's API deletes or forces. */
function rewrittenByApi({ name, args }: Command): string | undefined {
  if (name === 'gh' && args[0] === 'repo' && args[1] === 'sync') {
    const options = new Options(args, '-b --branch -s --source');
    return options.has('--force') && options.operands[2] ? (options.value('-b --branch') ?? 'main') : undefined;
  }
  if (name !== 'gh' || args[0] !== 'api') return undefined;
  const options = new Options(args, '-X --method -f -F -H');
  const rewrites = options.value('-X --method')?.toUpperCase() === 'DELETE' || args.includes('force=true');
  return rewrites ? /\/git\/refs\/heads\/(.+)/.exec(options.operands[1] ?? '')?.[1] : undefined;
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
