// These read commands and run regexes, so they run on the policy's worker thread.
import { exceptionsFor, type Mistake } from '@/guard/analytics/exception';
import { ruleFromCall } from '@/guard/analytics/rule-from-call';
import type { ExpandedRule, Rule } from '@/guard/rules/schemas';
import type { ToolCall } from '@/guard/types';
import { worldOfSession } from '../history/recorded';

interface ExceptJob extends Omit<Mistake, 'world'> {
  place: { homes: string; account: string | null; folder: string };
  rules: ExpandedRule[];
}

export const MISTAKE_JOBS = {
  except: ({ place, rules, ...mistake }: ExceptJob) =>
    exceptionsFor({ ...mistake, world: worldOfSession(place.homes, place) }, rules),
  ruleFromCall: (call: ToolCall): Rule => ruleFromCall(call, new Date()),
};
