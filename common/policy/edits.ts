// Pure edits of a rules file. A pack's rule is stored as only what differs from the pack.

import type { Rule } from '@/guard/rules/schemas';
import type { Catalog, Guardrails } from '@/server/console/policy/schemas';
import { same } from '../same';
import { builtInRules } from './expand';

/** Leaves out what the pack's rule, or the format, says anyway. */
export function shortest(rule: Rule, base: Rule | undefined): Rule {
  const defaults: Record<string, unknown> = { enabled: true, unless: [], any: [], scope: {}, options: {}, ...base };
  const fields = Object.entries({ ...rule, examples: undefined, meta: undefined, pack: undefined }).filter(
    ([field, value]) => value !== undefined && !same(value, defaults[field]),
  );
  const nested = (['meta', 'examples'] as const).flatMap((field) => {
    const inherited: Record<string, unknown> = base?.[field] ?? {};
    const parts = Object.entries(rule[field] ?? {}).filter(
      ([part, value]) => value !== undefined && !same(value, []) && !same(value, inherited[part]),
    );
    return parts.length > 0 ? [[field, Object.fromEntries(parts)]] : [];
  });
  return { id: rule.id, ...Object.fromEntries([...fields, ...nested]) };
}

/** Adds a rule, or replaces the one with its id. */
export function withRule(guardrails: Guardrails, rule: Rule, catalog: Catalog): Guardrails {
  const base = builtInRules(guardrails, catalog).get(rule.id);
  const entry = shortest(rule, base);
  if (base && same(entry, { id: rule.id })) return withoutEntry(guardrails, rule.id);
  const index = guardrails.rules.findIndex(({ id }) => id === rule.id);
  return { ...guardrails, rules: index < 0 ? [...guardrails.rules, entry] : guardrails.rules.with(index, entry) };
}

/** Deletes a rule of the file's own, or resets a pack's. */
export function withoutEntry(guardrails: Guardrails, ruleId: string): Guardrails {
  return { ...guardrails, rules: guardrails.rules.filter(({ id }) => id !== ruleId) };
}

/** Overrides leave with their pack, since they cannot stand alone. */
export function withPack(guardrails: Guardrails, pack: string, isOn: boolean, catalog: Catalog): Guardrails {
  const others = guardrails.extends.filter((name) => name !== pack);
  if (isOn) return { ...guardrails, extends: [...others, pack] };
  const builtIn = builtInRules(guardrails, catalog);
  return { extends: others, rules: guardrails.rules.filter(({ id }) => builtIn.get(id)?.pack !== pack) };
}

/** An id made of a title, that no rule has and no pack could claim. */
export function freeId(title: string, guardrails: Guardrails, { packs }: Catalog): string {
  const taken = new Set([...guardrails.rules, ...packs.flatMap(({ rules }) => rules)].map(({ id }) => id));
  const stem = (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['rule']).join('-').slice(0, 60);
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem}-${number}`;
  return id;
}
