import type { Action } from '@/common/actions';
import { type Advice, type Counts, ENOUGH_CALLS, NOISY_SHARE } from '@/common/analytics';
import { CONNECT_TOOL } from '@/common/policy/names';
import { counted, percent } from '@/common/text';
import type { ExpandedRule } from '../rules/schemas';

const ENOUGH = { hits: 5, nudgedSessions: 5, decisions: 10, loggedCalls: 20 };
/** Of an ask's decisions: at this share, the answer is a foregone conclusion. */
const FOREGONE = 0.95;

export interface Evidence extends Counts {
  /** The period that the counts cover. */
  days: number;
  /** How many days the rule has been in force, as far as the record shows. */
  watchedDays: number;
  /** The guard's traffic in the period. The standalone log holds only the calls on which some rule fired. */
  traffic: { calls: number } | { loggedCalls: number };
  /** People's open reports that the rule was wrong. */
  disputes: number;
}

type Judged = Pick<ExpandedRule, 'action' | 'pack' | 'scope' | 'tool'>;

/** What to do with a rule, and why. It is only ever advice. */
export function advise(rule: Judged, evidence: Evidence): Advice {
  const { errors, disputes, overruled, hits } = evidence;
  if (errors > 0) return review(`The rule itself failed in ${counted(errors, 'session')}, and was skipped.`);
  if (disputes > 0) return review(`${counted(disputes, 'report says', 'reports say')} that it was wrong.`);
  if (overruled >= 2) return review(`Owners allowed ${counted(overruled, 'call')} that it had denied.`);
  if (hits === 0) return whenQuiet(rule, evidence);
  // A connection has no result to learn from, and cannot be nudged.
  if (rule.tool === CONNECT_TOOL && rule.action === 'monitor')
    return keep(`${firing(evidence)}. Settings → Network lists the hosts.`);
  return WHEN_FIRING[rule.action](evidence);
}

function whenQuiet({ action, pack, scope }: Judged, { days, watchedDays, traffic }: Evidence): Advice {
  if (action !== 'monitor' && action !== 'nudge') return keep('A safety rule. Quiet is how it should be.');
  if (pack) return keep('Built in, and it costs nothing while it is quiet.');
  if (watchedDays < days) {
    return tooLittle(`No hits, but it has been watched for only ${watchedDays} of ${counted(days, 'day')}.`);
  }
  const [seen, isEnough] =
    'calls' in traffic
      ? [counted(traffic.calls, 'call'), traffic.calls >= ENOUGH_CALLS]
      : [counted(traffic.loggedCalls, 'logged verdict'), traffic.loggedCalls >= ENOUGH.loggedCalls];
  const silence = `No hits in ${counted(days, 'day')}`;
  if (!isEnough) return tooLittle(`${silence}, but ${seen} is too little traffic to tell.`);
  if (scope?.only) return review(`${silence}. It covers only some projects or people, which may have been idle.`);
  return { kind: 'remove', reason: `${silence}, over ${seen}. Agents seem to have stopped making this mistake.` };
}

const WHEN_FIRING: Record<Action, (evidence: Evidence) => Advice> = {
  monitor(evidence) {
    const { hits, ran, failed } = evidence;
    if (hits < ENOUGH.hits) return tooLittle(`${firing(evidence)}: too little to judge.`);
    const noise = noiseOf(evidence);
    if (noise) return review(`${noise} Narrow it before it becomes a nudge.`);
    if (ran === 0) return { kind: 'promote', action: 'nudge', reason: `${firing(evidence)}: the mistake recurs.` };
    const outcome = `${firing(evidence)}, and ${percent(failed, ran)} of those calls failed.`;
    return failed * 2 >= ran
      ? { kind: 'promote', action: 'nudge', reason: outcome }
      : review(`${outcome} Promote it only if the others were mistakes too.`, 'nudge');
  },
  nudge(evidence) {
    const { nudged, ran, failed } = evidence;
    const noise = noiseOf(evidence);
    if (noise) return review(`${noise} Agents stop listening: narrow it, or only monitor it.`, 'monitor');
    if (nudged < ENOUGH.nudgedSessions) {
      return tooLittle(`It nudged ${counted(nudged, 'session')}: too little to tell whether it works.`);
    }
    // A session may have been nudged just before the period began.
    const repeated = Math.min(evidence.repeated, nudged);
    const outcome = `The mistake came back in ${repeated} of the ${nudged} sessions that it nudged.`;
    if (repeated * 2 <= nudged) return keep(`It works. ${outcome}`);
    return failed * 2 >= ran
      ? { kind: 'promote', action: 'deny', reason: outcome }
      : review(`${outcome} Most of those calls succeeded, so check the match and the message.`);
  },
  ask({ approved, rejected }) {
    const decided = approved + rejected;
    if (decided < ENOUGH.decisions) return tooLittle(`${counted(decided, 'decision')}: too little to judge.`);
    const outcome = `People approved ${approved} of ${decided} requests.`;
    if (approved >= FOREGONE * decided) return review(`${outcome} It may interrupt them for nothing.`, 'nudge');
    if (rejected >= FOREGONE * decided) {
      return { kind: 'promote', action: 'deny', reason: `${outcome} A deny would spare them the question.` };
    }
    return keep(outcome);
  },
  deny: (evidence) => keep(`${firing(evidence)}.`),
  block: (evidence) => keep(`${firing(evidence)}.`),
};

function firing({ hits, days }: Evidence): string {
  return `It fired on ${counted(hits, 'call')} in ${counted(days, 'day')}`;
}

function noiseOf({ hits, traffic }: Evidence): string | undefined {
  if (!('calls' in traffic) || traffic.calls < ENOUGH_CALLS || hits <= NOISY_SHARE * traffic.calls) return undefined;
  return `It fired on ${percent(hits, traffic.calls)} of ${counted(traffic.calls, 'call')}.`;
}

function keep(reason: string): Advice {
  return { kind: 'keep', reason };
}

function tooLittle(reason: string): Advice {
  return { kind: 'keep', reason, tooLittle: true };
}

function review(reason: string, action?: Action): Advice {
  return { kind: 'review', reason, action };
}
