import type { Action } from '@/common/actions';
import type { Rule } from '@/guard/rules/schemas';

export const NUDGE_LIMIT = 300;
const LONG_NUDGE = 200;

export function recommend(canBeUndone: boolean, isExact: boolean): { action: Action; reason: string } {
  if (canBeUndone) {
    const alternative = isExact ? ' If it is simply the wrong way to do the job, deny it and name the right one.' : '';
    return { action: 'nudge', reason: `The agent can put it right, so a reminder is enough.${alternative}` };
  }
  return isExact
    ? { action: 'block', reason: 'One miss is too many, and an exact match stops nothing else.' }
    : { action: 'ask', reason: 'A reminder would come too late, and a block would stop good calls too.' };
}

/** The length of what a nudge says, and 0 for any other action. */
export function nudgeLength({ action, message, meta }: Rule): number {
  return action === 'nudge' ? (message || meta?.why || '').length : 0;
}

export function warningsFor(rule: Rule): string[] {
  const onCommandLine = (rule.field ?? 'command') === 'command' && rule.match !== 'commands';
  const isLoose = rule.any?.some((regex) => onCommandLine || !regex.startsWith('^'));
  const looseness = onCommandLine ? 'also fires on quoted text, such as a commit message' : 'can match anywhere';
  return [
    ...(rule.action === 'block' && isLoose
      ? [
          `This block rests on a loose pattern, which ${looseness}. Nobody can allow a blocked call: consider ask or deny.`,
        ]
      : []),
    ...(nudgeLength(rule) > LONG_NUDGE
      ? ['This is a long nudge. It costs the agent attention each time, and one or two sentences work best.']
      : []),
  ];
}
