import { ACTIONS, DECIDERS, type Decider } from '@/common/actions';
import type { ExpandedRule, Scope } from '@/guard/rules/schemas';
import type { Catalog } from '@/server/console/policy/schemas';
import { same } from '../same';
import { DECIDER_WORDS, idsOf, nameOf, optionsOf, sentenceCase } from './labels';
import { describePattern } from './phrases';

function without<Entry>(list: Entry[] = [], others: Entry[] = []): Entry[] {
  return list.filter((entry) => !others.includes(entry));
}

/** Each way in which a change to a rule lets more through. Where that cannot be known, it says "may". */
export function weakerRule(before: ExpandedRule, after: ExpandedRule | undefined, catalog: Catalog): string[] {
  if (before.enabled === false || before.action === 'monitor') return [];
  if (!after || after.enabled === false) return [`It will no longer ${before.action}.`];
  const pattern = (regex: string): string => describePattern(regex, before.match === 'commands');
  const looksElsewhere =
    ((after.tool ?? '*') !== '*' && after.tool !== before.tool) ||
    (after.subagent !== undefined && after.subagent !== before.subagent) ||
    (after.field ?? 'command') !== (before.field ?? 'command') ||
    (after.match ?? 'text') !== (before.match ?? 'text') ||
    after.check !== before.check ||
    (after.flags || '') !== (before.flags || '') ||
    Boolean(after.norm) !== Boolean(before.norm);
  return [
    ...(ACTIONS.indexOf(after.action) < ACTIONS.indexOf(before.action)
      ? [`It will ${after.action} instead of ${before.action}.`]
      : []),
    ...(before.action === 'ask' && after.action === 'ask' ? weakerDecider(before.decidedBy, after.decidedBy) : []),
    ...weakerScope(before.scope, after.scope, catalog),
    ...without(after.unless, before.unless).map((regex) => `It will spare what ${pattern(regex)}.`),
    ...(after.any?.length ? without(before.any, after.any).map((regex) => `It may miss what ${pattern(regex)}.`) : []),
    ...(after.any?.length && !before.any?.length && !before.check ? ['It will no longer fire on every call.'] : []),
    ...(looksElsewhere ? ['It matches in another way, so it may fire less.'] : weakerOptions(before, after, catalog)),
  ];
}

export function weakerDecider(before: Decider = 'person', after: Decider = 'person'): string[] {
  return DECIDERS.indexOf(after) < DECIDERS.indexOf(before) ? [`${DECIDER_WORDS[after]} will be able to approve.`] : [];
}

export function weakerScope(before: Scope = {}, after: Scope = {}, catalog: Catalog): string[] {
  const names = (ids: string[]): string => ids.map((id) => nameOf(id, catalog)).join(', ');
  const left = [
    ...without(idsOf(after.except), idsOf(before.except)),
    ...(after.only ? without(idsOf(before.only), idsOf(after.only)) : []),
  ];
  return [
    ...(after.only && !before.only ? [`It will apply only to ${names(idsOf(after.only))}.`] : []),
    ...(left.length > 0 ? [`It will no longer apply to ${names(left)}.`] : []),
  ];
}

/** Checks' lists name what they protect, so a longer one is never weaker. */
function weakerOptions(before: ExpandedRule, after: ExpandedRule, catalog: Catalog): string[] {
  const now = optionsOf(after, catalog);
  return Object.entries(optionsOf(before, catalog)).flatMap(([name, was]) => {
    const value = now[name];
    if (!Array.isArray(was) || !Array.isArray(value))
      return same(was, value) ? [] : `With “${sentenceCase(name)}” changed, it may fire less.`;
    const lost = without(was, value);
    return lost.length > 0 ? `It will no longer cover ${lost.join(', ')}.` : [];
  });
}
