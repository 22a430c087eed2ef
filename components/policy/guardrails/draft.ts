import { useMemo } from 'react';
import { compareGuardrails } from '@/common/policy/changes';
import { withoutEntry, withRule } from '@/common/policy/edits';
import { builtInRules, expandGuardrails } from '@/common/policy/expand';
import { titleOf } from '@/common/policy/labels';
import { INSTALLS_PACK } from '@/common/policy/names';
import { api, call } from '@/components/api/client';
import type { ExpandedRule, Rule } from '@/guard/rules/schemas';
import type { Catalog, Guardrails, Saved } from '@/server/console/policy/schemas';
import { itemsUnder, type PartSpec } from '../draft/part';
import { type Draft, useDraft } from '../draft/use-draft';
import { useCatalog } from '../hooks';

export const GUARDRAILS: PartSpec<Guardrails> = {
  part: 'guardrails',
  title: 'Guardrails',
  load: (revision) => call<Saved<Guardrails>>(api.guardrails.$get({ query: { revision: revision?.toString() } })),
  save: (content, revision) => call<Saved<Guardrails>>(api.guardrails.$put({ json: { ...content, revision } })),
  check: (content) => call(api.guardrails.check.$post({ json: { ...content } })),
  toItems: (content) =>
    new Map([
      ...content.extends.map((pack): [string, unknown] => [`pack:${pack}`, pack]),
      ...content.rules.map((rule): [string, unknown] => [`rule:${rule.id}`, rule]),
    ]),
  fromItems: (items) => ({ extends: itemsUnder(items, 'pack:'), rules: itemsUnder(items, 'rule:') }),
  groups: ({ packs }) =>
    packs.flatMap(({ name, title, rules }) =>
      name === INSTALLS_PACK ? [] : { key: `pack:${name}`, title, members: rules.map(({ id }) => `rule:${id}`) },
    ),
  compare: compareGuardrails,
  nameAt({ rules }, path) {
    const rule = rules[Number(path.match(/^rules\.(\d+)/)?.[1])];
    return rule && titleOf(rule);
  },
};

export interface GuardrailsDraft extends Draft<Guardrails> {
  catalog?: Catalog;
  /** Until then, edits do nothing. */
  ready: boolean;
  /** Packs expanded, with switched-off rules. */
  rules: ExpandedRule[];
  /** Adds a rule, or replaces the one with its id. */
  putRule(rule: Rule): void;
  /** Changes some fields of a rule, a pack's included. */
  patchRule(id: string, fields: Partial<Rule>): void;
  /** A pack's rule cannot be deleted, so it is switched off. */
  removeRule(id: string): void;
}

/** The same draft on every page. Show `<UnsavedBar draft={draft} />` where it is edited. */
export function useGuardrailsDraft(): GuardrailsDraft {
  const draft = useDraft(GUARDRAILS);
  const catalog = useCatalog().data;
  const { content } = draft;
  const rules = useMemo(() => (content && catalog ? expandGuardrails(content, catalog) : []), [content, catalog]);

  function patchRule(id: string, fields: Partial<Rule>): void {
    if (!catalog) return;
    draft.edit((now) => withRule(now, { ...now.rules.find((rule) => rule.id === id), ...fields, id }, catalog));
  }

  return {
    ...draft,
    catalog,
    ready: Boolean(content && catalog),
    rules,
    putRule: (rule) => catalog && draft.edit((now) => withRule(now, rule, catalog)),
    patchRule,
    removeRule(id) {
      if (content && catalog && builtInRules(content, catalog).has(id)) patchRule(id, { enabled: false });
      else draft.edit((now) => withoutEntry(now, id));
    },
  };
}
