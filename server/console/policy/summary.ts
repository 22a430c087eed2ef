import { isDeepStrictEqual } from 'node:util';
import { type Change, compareApprovals, compareGuardrails } from '@/common/policy/changes';
import { builtInRules, expandGuardrails } from '@/common/policy/expand';
import { entryName } from '@/common/policy/hosts';
import { INSTALLS_PACK, toolName } from '@/common/policy/names';
import { compareNetwork } from '@/common/policy/network-changes';
import { effectiveRules } from './effective';
import type { Catalog, Guardrails, Part, Policy } from './schemas';

const NAMES_IN_SUMMARY = 3;

/** The things that a part is made of, by name. */
const ITEMS: { [P in Part]: (content: Policy[P]) => Map<string, unknown> } = {
  guardrails: ({ extends: packs, rules }) =>
    new Map<string, unknown>([
      ...packs.flatMap((pack): [string, unknown][] => (pack === INSTALLS_PACK ? [] : [[`the pack ${pack}`, true]])),
      ...rules.map((rule): [string, unknown] => [rule.id, rule]),
    ]),
  approvals: ({ installs, tools, waitSeconds }) =>
    new Map<string, unknown>([
      ['asking before installs', installs],
      ['the wait', waitSeconds],
      ...tools.map((tool): [string, unknown] => [`"${toolName(tool)}"`, tool]),
    ]),
  network: ({ unlisted, fetchTool, setUp, hosts }) =>
    new Map<string, unknown>([
      ['unlisted hosts', unlisted],
      ['the fetch tool', fetchTool],
      ['the set-up command', setUp],
      ...hosts.map((entry): [string, unknown] => [
        entryName(entry),
        hosts.filter((other) => other.host === entry.host && isDeepStrictEqual(other.ports, entry.ports)),
      ]),
    ]),
};

const COMPARE: { [P in Part]: (before: Policy[P], after: Policy[P], catalog: Catalog) => Change[] } = {
  guardrails: compareGuardrails,
  approvals: compareApprovals,
  network: compareNetwork,
};

type Touched = Record<'added' | 'changed' | 'removed', string[]>;

interface ActionChange {
  ruleId: string;
  /** An action, or `off`. */
  from: string;
  to: string;
}

/** What the audit log keeps of a save. */
export interface SaveDetails extends Touched {
  actions: ActionChange[];
  weaker: { name: string; how: string[] }[];
}

export function describeSave<P extends Part>(part: P, before: Policy, after: Policy, catalog: Catalog): SaveDetails {
  const changes = COMPARE[part](before[part], after[part], catalog);
  return {
    ...findTouched(ITEMS[part](before[part]), ITEMS[part](after[part]), builtInRules(after.guardrails, catalog)),
    actions: changedActions(before.guardrails, after.guardrails, catalog),
    weaker: changes.flatMap(({ title, weaker }) => (weaker.length > 0 ? { name: title, how: weaker } : [])),
  };
}

function findTouched(old: Map<string, unknown>, now: Map<string, unknown>, builtIn: Map<string, unknown>): Touched {
  const touched: Touched = { added: [], changed: [], removed: [] };
  for (const name of new Set([...old.keys(), ...now.keys()])) {
    if (isDeepStrictEqual(old.get(name), now.get(name))) continue;
    // A pack's rule is there with or without its override.
    if (builtIn.has(name) || (old.has(name) && now.has(name))) touched.changed.push(name);
    else touched[now.has(name) ? 'added' : 'removed'].push(name);
  }
  return touched;
}

function changedActions(before: Guardrails, after: Guardrails, catalog: Catalog): ActionChange[] {
  const actionsIn = (guardrails: Guardrails): Map<string, string> =>
    new Map(
      expandGuardrails(guardrails, catalog).map(({ id, enabled = true, action }) => [id, enabled ? action : 'off']),
    );
  const old = actionsIn(before);
  return [...actionsIn(after)].flatMap(([ruleId, to]) => {
    const from = old.get(ruleId) ?? to;
    return from === to ? [] : { ruleId, from, to };
  });
}

/** Such as "Added a, b, c and 4 more; changed d from block to nudge. Weaker: Wiping a disk". */
export function summarise({ added, changed, removed, actions, weaker }: SaveDetails): string {
  const howChanged = [
    ...actions.map(({ ruleId, from, to }) => `${ruleId} from ${from} to ${to}`),
    ...changed.filter((name) => !actions.some(({ ruleId }) => ruleId === name)),
  ];
  const clauses = Object.entries({ added, changed: howChanged, removed }).flatMap(([verb, names]) =>
    names.length > 0 ? `${verb} ${firstFew(names)}` : [],
  );
  const summary = (clauses.join('; ') || 'no rule changed').replace(/^./, (first) => first.toUpperCase());
  return weaker.length > 0 ? `${summary}. Weaker: ${firstFew(weaker.map(({ name }) => name))}` : summary;
}

function firstFew(names: string[]): string {
  const more = names.length > NAMES_IN_SUMMARY ? ` and ${names.length - NAMES_IN_SUMMARY} more` : '';
  return names.slice(0, NAMES_IN_SUMMARY).join(', ') + more;
}

/** Says of a rule whether it acts differently, or for other sessions. */
export function changeTest(before: Policy, after: Policy): (ruleId: string) => boolean {
  const [old, now] = [before, after].map((policy) => {
    const scopes = new Map(policy.guardrails.rules.map(({ id, scope }) => [id, scope]));
    return new Map(effectiveRules(policy).map(({ meta, ...rule }) => [rule.id, [rule, scopes.get(rule.id)]]));
  });
  return (ruleId) => !isDeepStrictEqual(old?.get(ruleId), now?.get(ruleId));
}
