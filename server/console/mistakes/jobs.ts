// These read commands and run regexes, so they run on the policy's worker thread.
import { exceptionsFor, type Mistake } from '@/guard/analytics/exception';
import { nowPasses } from '@/guard/analytics/now-passes';
import { ruleFromCall } from '@/guard/analytics/rule-from-call';
import { compilePolicy } from '@/guard/engine';
import type { ExpandedRule, Rule } from '@/guard/rules/schemas';
import type { ToolCall } from '@/guard/types';
import { worldOfSession } from '../history/recorded';
import type { InboxData } from '../inbox/kinds';

interface ExceptJob extends Omit<Mistake, 'world'> {
  place: { homes: string; account: string | null; folder: string };
  rules: ExpandedRule[];
}

interface DisputesJob extends Pick<ExceptJob, 'place' | 'rules'> {
  disputes: (InboxData['dispute'] & { id: string })[];
  /** The session's guardrails.json. */
  snapshot: string;
}

export const MISTAKE_JOBS = {
  passingDisputes({ disputes, place, snapshot, rules }: DisputesJob): string[] {
    const [before, now] = [compilePolicy(JSON.parse(snapshot)), compilePolicy({ rules })];
    const world = worldOfSession(place.homes, place);
    return disputes.filter(({ hit, call }) => nowPasses({ ...hit, call, world }, before, now)).map(({ id }) => id);
  },
  except: ({ place, rules, ...mistake }: ExceptJob) =>
    exceptionsFor({ ...mistake, world: worldOfSession(place.homes, place) }, rules),
  ruleFromCall: (call: ToolCall): Rule => ruleFromCall(call, new Date()),
};
