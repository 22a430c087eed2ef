import { existsSync } from 'node:fs';
import { ADVICE_KINDS } from '@/common/analytics';
import { counted } from '@/common/text';
import { reviewLoggedRules } from '@/guard/analytics/logged';
import { readEntries } from '@/guard/audit/log';
import { print } from './output';
import { callerSettings, soundPolicy } from './rules';

interface Options {
  days: number;
  rules?: string;
  json?: boolean;
}

export async function prune(file: string | undefined, { days, rules, json }: Options): Promise<void> {
  const settings = callerSettings(rules);
  const inForce = soundPolicy(settings).rules.map(({ source }) => source);
  const log = file ?? settings.auditLog;
  const review = await reviewLoggedRules(inForce, file || existsSync(log) ? readEntries(log) : [], days, Date.now());
  if (json) return console.log(JSON.stringify(review, null, 2));

  print(
    `${counted(inForce.length, 'rule')}, and ${counted(review.loggedCalls, 'verdict')} logged in the last ${counted(days, 'day')} (${log}).`,
  );
  if (review.unreadable > 0) print(`${counted(review.unreadable, 'line')} of the log could not be read.`);
  const width = Math.max(...inForce.map(({ id }) => id.length));
  for (const kind of ADVICE_KINDS) {
    const lines = review.rules
      .filter(({ advice }) => advice.kind === kind)
      .map(({ id, action, advice }) => {
        const change = advice.action ? `${action} → ${advice.action}` : action;
        return `  ${id.padEnd(width)}  ${change.padEnd(15)}  ${advice.reason}`;
      });
    if (lines.length > 0) print('', kind.toUpperCase(), ...lines);
  }
  print('', 'Nothing was changed.');
}
